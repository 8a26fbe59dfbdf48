package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.queue.Fifo;
import java.util.List;

/** Shows the ports how much waits for one worker, and holds that to the hard limit. */
public final class Backlog {
  private static final int MAX_STEP = 1_024;

  private final Intake intake;
  private final Fifo<Object> own;
  private final RunawayCheck runaways;

  /** How much the worker's own queue may grow between two looks. */
  final int step;

  private int nextLook;

  Backlog(Dispatcher dispatcher, Intake intake, Fifo<Object> own) {
    this.intake = intake;
    this.own = own;
    this.runaways = new RunawayCheck(dispatcher);
    this.step = Math.min(MAX_STEP, dispatcher.quota().count(Limit.SOFT_BACKLOG));
  }

  /** Any thread. About how many items are waiting. */
  public long size() {
    return intake.backlog();
  }

  /** The worker, after a callback. Takes a look if its own queue has grown much. */
  public void check() {
    if (hasGrown()) {
      commit();
    }
  }

  boolean hasGrown() {
    return own.size() >= nextLook;
  }

  void commit() {
    if (intake.ownBacklog.get() != own.size()) { // A write would take the line from the ports.
      intake.ownBacklog.set(own.size());
    }
    intake.inbox.commit();
    nextLook = own.size() + step;
    if (runaways.isDue(intake.backlog())) {
      runaways.check(List.of(own, intake.inbox.waiting()));
    }
  }
}
