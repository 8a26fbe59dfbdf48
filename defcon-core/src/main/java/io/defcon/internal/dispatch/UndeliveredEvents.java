package io.defcon.internal.dispatch;

import io.defcon.internal.flow.EventParts;
import io.defcon.internal.index.Index;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the events that a runtime gives up on, as it closes or its JVM ends. Thread-safe. */
public final class UndeliveredEvents {
  private final Dispatcher dispatcher;
  private final AtomicLong dropped = new AtomicLong();
  private volatile boolean countsAll;

  UndeliveredEvents(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  /** A worker has dropped a state. It counts if one of that worker's subscriptions misses it. */
  void dropped(Index index, EventParts state) {
    if (countsAll || Receiver.anyWants(index, state, Receiver::missesDropped)) {
      dropped.incrementAndGet();
    }
  }

  /** Subscriptions are about to end with events still waiting, so each of those counts. */
  public void countAll() {
    countsAll = true;
  }

  /** Empties the mailboxes, and counts their events. */
  public void dropMail() {
    dropped.addAndGet(dispatcher.activity().discardMail());
  }

  /** Those that have been dropped, and those that wait for a worker. It changes nothing. */
  public long count() {
    return dropped.get()
        + dispatcher.withSides().stream().mapToLong(each -> each.load.queued()).sum();
  }
}
