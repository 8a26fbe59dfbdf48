package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.BacklogCharge;
import io.defcon.internal.queue.Fifo;
import java.util.List;

/** Shows the ports how much waits for one worker, and holds that to the hard limit. */
public final class WorkerLoad extends BacklogCharge.Counter {
  private static final int MAX_STEP = 1_024;

  private final WorkerInput input;
  private final Fifo<Object> own;
  private final RunawayCheck runaways;

  /** How much the worker's own queue may grow between two looks. */
  final int step;

  private int nextLook;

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

  /** Any thread. As {@link #events}, but it needs no {@link #commit}. */
  public long queued() {
    // Read without the worker's help, since it may be stuck in a callback.
    return Math.max(0, own.size() + input.inbox.untaken() - input.charged.events());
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
    if (hasGrown() || isChargeDue()) {
      commit();
    }
  }

  boolean hasGrown() {
    return own.size() >= nextLook;
  }

  void commit() {
    if (own.isEmpty()) {
      uncharged = 0;
    } else if (isChargeDue()) {
      own.add(charge(input.charged));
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
