package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.BacklogCharge;
import io.defcon.internal.queue.Fifo;
import java.util.List;

/** Shows the ports how much waits for one worker, and holds that to the hard limit. */
public final class WorkerLoad {
  private static final int MAX_STEP = 1_024;

  private final WorkerInput input;
  private final Fifo<Object> own;
  private final RunawayCheck runaways;

  /** How much the worker's own queue may grow between two looks. */
  final int step;

  private int nextLook;

  /** The written size of what has joined the own queue since the last {@link BacklogCharge}. */
  private long uncharged;

  WorkerLoad(Dispatcher dispatcher, WorkerInput input, Fifo<Object> own) {
    this.input = input;
    this.own = own;
    this.runaways = new RunawayCheck(dispatcher);
    this.step = Math.min(MAX_STEP, dispatcher.quota().count(Limit.SOFT_BACKLOG));
  }

  /** Any thread. About how many items are waiting. */
  public long events() {
    return Math.max(0, input.backlog() - input.charged.events());
  }

  /** Any thread. About how many bytes they take. */
  public long bytes() {
    return input.dedicated == null ? events() * Backlog.EVENT_BYTES + counted() : counted();
  }

  private long counted() {
    DedicatedBacklog dedicated = input.dedicated;
    return input.charged.bytes() + (dedicated == null ? 0 : dedicated.bytes());
  }

  /** The worker, after a callback. Takes a look if its own queue has grown much. */
  public void check() {
    if (hasGrown() || uncharged >= BacklogCharge.WRITTEN_BYTES) {
      commit();
    }
  }

  /** Counts an event that joins the own queue. True if a look is due. */
  boolean weigh(Envelope event) {
    if (event.writtenBytes() < BacklogCharge.LEAST_EVENT_BYTES) {
      return false;
    }
    uncharged += event.writtenBytes();
    return uncharged >= BacklogCharge.WRITTEN_BYTES;
  }

  boolean hasGrown() {
    return own.size() >= nextLook;
  }

  void commit() {
    if (own.isEmpty()) {
      uncharged = 0;
    } else if (uncharged >= BacklogCharge.WRITTEN_BYTES) {
      own.add(new BacklogCharge(input.charged, uncharged));
      uncharged = 0;
    }
    if (input.ownBacklog.get() != own.size()) { // A write would take the line from the ports.
      input.ownBacklog.set(own.size());
    }
    input.inbox.commit();
    nextLook = own.size() + step;
    if (runaways.isDue(input.backlog(), counted())) {
      runaways.check(List.of(own, input.inbox.waiting()));
    }
  }
}
