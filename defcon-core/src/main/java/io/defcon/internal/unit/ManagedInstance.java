package io.defcon.internal.unit;

import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.timer.Alarm;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Duration;

/** A managed instance. It stops when it has had no delivery for its idle time, and only then. */
final class ManagedInstance extends UnitInstance {
  private final Runnable onEnd;
  private final long idleNanos;
  private final RuntimeClock clock;
  private long idleAt;

  /** Not moved at each delivery: when it rings early it sets itself again. */
  private final Alarm idleAlarm =
      new Alarm(tenant) {
        @Override
        public void run() {
          checkIdle();
        }
      };

  ManagedInstance(
      Family family,
      SenderRole role,
      CheckedSpec checked,
      Labels labels,
      Entropy entropy,
      Runnable onEnd) {
    super(family, role, checked, Principal.Kind.INSTANCE, labels, entropy);
    Duration own = checked.spec().idleTimeout;
    this.idleNanos =
        own != null ? RuntimeClock.nanosOf(own) : quota.nanos(Limit.INSTANCE_IDLE_TIME);
    this.onEnd = onEnd;
    this.clock = worker.dispatcher().clock();
  }

  @Override
  protected void afterStart() {
    idleAt = RuntimeClock.later(clock.nanos(), idleNanos);
    worker.alarms().set(idleAlarm, idleAt);
    super.afterStart();
  }

  @Override
  public void deliver(EventHandler handler, ReceivedEvent event) {
    idleAt = RuntimeClock.later(clock.nanos(), idleNanos);
    super.deliver(handler, event);
  }

  /** Each delivery must move its idle time. */
  @Override
  protected boolean prepareDirectCalls() {
    return false;
  }

  private void checkIdle() {
    if (hasEnded()) {
      return;
    }
    if (clock.nanos() < idleAt) {
      worker.alarms().set(idleAlarm, idleAt);
    } else {
      limitReached(Limit.INSTANCE_IDLE_TIME, "The instance stops.");
      stop();
    }
  }

  @Override
  protected void retire() {
    worker.alarms().cancel(idleAlarm);
    onEnd.run();
    super.retire();
  }
}
