package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Fifo;
import java.util.List;

/** Shows the ports how much waits for one worker, and holds that to the hard limit. */
public final class WorkerLoad {
  private static final int MAX_STEP = 1_024;

  private final Intake intake;
  private final Fifo<Object> own;
  private final RunawayCheck runaways;

  /** How much the worker's own queue may grow between two looks. */
  final int step;

  private int nextLook;

  /** The written size of what has joined the own queue since the last {@link Bill}. */
  private long unbilled;

  WorkerLoad(Dispatcher dispatcher, Intake intake, Fifo<Object> own) {
    this.intake = intake;
    this.own = own;
    this.runaways = new RunawayCheck(dispatcher);
    this.step = Math.min(MAX_STEP, dispatcher.quota().count(Limit.SOFT_BACKLOG));
  }

  /** Any thread. About how many items are waiting. */
  public long events() {
    return Math.max(0, intake.backlog() - intake.billed.events());
  }

  /** Any thread. About how many bytes they take. */
  public long bytes() {
    return intake.inflow == null ? events() * Backlog.EVENT_BYTES + counted() : counted();
  }

  private long counted() {
    Inflow inflow = intake.inflow;
    return intake.billed.bytes() + (inflow == null ? 0 : inflow.bytes());
  }

  /** The worker, after a callback. Takes a look if its own queue has grown much. */
  public void check() {
    if (hasGrown() || unbilled >= Bill.WRITTEN_BYTES) {
      commit();
    }
  }

  /** Counts an event that joins the own queue. True if a look is due. */
  boolean weigh(Envelope event) {
    if (event.writtenBytes() < Bill.LEAST_EVENT_BYTES) {
      return false;
    }
    unbilled += event.writtenBytes();
    return unbilled >= Bill.WRITTEN_BYTES;
  }

  boolean hasGrown() {
    return own.size() >= nextLook;
  }

  void commit() {
    if (own.isEmpty()) {
      unbilled = 0;
    } else if (unbilled >= Bill.WRITTEN_BYTES) {
      own.add(new Bill(intake.billed, unbilled));
      unbilled = 0;
    }
    if (intake.ownBacklog.get() != own.size()) { // A write would take the line from the ports.
      intake.ownBacklog.set(own.size());
    }
    intake.inbox.commit();
    nextLook = own.size() + step;
    if (runaways.isDue(intake.backlog(), counted())) {
      runaways.check(List.of(own, intake.inbox.waiting()));
    }
  }
}
