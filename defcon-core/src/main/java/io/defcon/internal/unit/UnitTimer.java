package io.defcon.internal.unit;

import io.defcon.Scheduled;
import io.defcon.Task;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.timer.Alarm;
import io.defcon.internal.timer.RuntimeClock;
import org.jspecify.annotations.Nullable;

/** A task that a unit has scheduled. */
public final class UnitTimer implements Scheduled {
  private final UnitInstance unit;
  private final @Nullable CauseChain cause;
  private final Alarm alarm;

  /** Null once it has run or been cancelled. */
  private volatile @Nullable Task task;

  private MemberList<UnitTimer>.@Nullable Membership membership;

  UnitTimer(UnitInstance unit, Task task) {
    this.unit = unit;
    this.task = task;
    this.cause = unit.cause();
    this.alarm =
        new Alarm(unit.tenant) {
          @Override
          public void run() {
            if (UnitTimer.this.task != null) {
              unit.fire(UnitTimer.this);
            }
          }
        };
  }

  @Nullable Task task() {
    return task;
  }

  void set(long delayNanos) {
    long due = RuntimeClock.later(unit.worker.dispatcher().clock().nanos(), delayNanos);
    membership = unit.timers.add(this);
    unit.tenant.execute(
        () -> {
          if (task != null) {
            unit.worker.alarms().set(alarm, due);
          }
        });
  }

  public @Nullable CauseChain cause() {
    return cause;
  }

  public void runTask() throws Exception {
    Task due = take();
    if (due != null) {
      due.run();
    }
  }

  @Override
  public void cancel() {
    Compartment.reserveStackOfCaller();
    if (take() != null) {
      unit.tenant.execute(() -> unit.worker.alarms().cancel(alarm));
    }
  }

  private @Nullable Task take() {
    Task pending = task;
    task = null;
    if (membership != null) {
      membership.leave();
    }
    return pending;
  }
}
