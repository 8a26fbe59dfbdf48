package io.defcon.internal.dispatch;

import io.defcon.internal.queue.Backlog;

/**
 * Keeps the bytes of a run of events in a worker's backlog, from its place in the queue behind
 * them. The worker then pays nothing for each event.
 */
final class Bill implements Runnable {
  /** A sender makes one when it has sent this much. */
  static final long WRITTEN_BYTES = 128 << 10;

  /** Smaller events are in none. The limit on their number bounds them well enough. */
  static final long LEAST_EVENT_BYTES = 256;

  private final Backlog backlog;
  private final Backlog.Weight weight;

  Bill(Backlog backlog, long writtenBytes) {
    this.backlog = backlog;
    this.weight = new Backlog.Weight(Backlog.inHeap(writtenBytes), 0);
    backlog.add(weight);
  }

  @Override
  public void run() {
    backlog.remove(weight);
  }
}
