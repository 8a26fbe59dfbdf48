package io.defcon.internal.queue;

/**
 * Keeps the bytes of a run of events in a worker's backlog, from its place in the queue behind
 * them. The worker then pays nothing for each event.
 */
public final class BacklogCharge implements Runnable {
  /** A sender makes one when it has sent this much. */
  public static final long WRITTEN_BYTES = 128 << 10;

  /** Smaller events are in none. The limit on their number bounds them well enough. */
  public static final long LEAST_EVENT_BYTES = 256;

  private final Backlog backlog;
  private final Backlog.Weight weight;

  public BacklogCharge(Backlog backlog, long writtenBytes) {
    this.backlog = backlog;
    this.weight = new Backlog.Weight(Backlog.inHeap(writtenBytes), 0);
    backlog.add(weight);
  }

  @Override
  public void run() {
    backlog.remove(weight);
  }
}
