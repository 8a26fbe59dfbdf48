package io.defcon.internal.unit;

import io.defcon.Scheduled;
import io.defcon.Task;
import io.defcon.internal.dispatch.Alarm;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.RuntimeClock;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.queue.Roster;
import io.defcon.internal.sandbox.Compartment;
import org.jspecify.annotations.Nullable;

/** A task that a unit has scheduled. */
final class UnitTimer implements Scheduled {
  private final UnitInstance unit;
  private final @Nullable Cause cause;
  private final Alarm alarm =
      new Alarm() {
        @Override
        public void run() {
          if (task != null) {
            unit.fire(UnitTimer.this);
          }
        }
      };

  /** Null once it has run or been cancelled. */
  private volatile @Nullable Task task;

  private Roster<UnitTimer>.@Nullable Seat seat;

  UnitTimer(UnitInstance unit, Task task) {
    this.unit = unit;
    this.task = task;
    this.cause = unit.cause();
  }

  void set(long delayNanos) {
    Worker worker = unit.worker;
    long due = RuntimeClock.later(worker.dispatcher().clock().nanos(), delayNanos);
    seat = unit.timers.add(this);
    worker.execute(
        () -> {
          if (task != null) {
            worker.alarms().set(alarm, due);
          }
        });
  }

  @Nullable Cause cause() {
    return cause;
  }

  void runTask() throws Exception {
    Task due = take();
    if (due != null) {
      due.run();
    }
  }

  @Override
  public void cancel() {
    Compartment.reserveStackOfCaller();
    if (take() != null) {
      unit.worker.execute(() -> unit.worker.alarms().cancel(alarm));
    }
  }

  private @Nullable Task take() {
    Task pending = task;
    task = null;
    if (seat != null) {
      seat.leave();
    }
    return pending;
  }
}
