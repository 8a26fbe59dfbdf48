package io.defcon.internal.deploy;

import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.timer.Alarm;
import io.defcon.internal.timer.RuntimeClock;
import org.jspecify.annotations.Nullable;

/** One thing that the runtime is to do for a tenant after a time. Used on the tenant's worker. */
final class Deadline {
  private final Tenant tenant;
  private @Nullable Alarm alarm;

  Deadline(Tenant tenant) {
    this.tenant = tenant;
  }

  /** Takes the place of what was set before. */
  void set(long nanos, Runnable action) {
    clear();
    alarm =
        new Alarm(tenant) {
          @Override
          public void run() {
            if (alarm == this) {
              action.run();
            }
          }
        };
    Worker worker = tenant.worker();
    worker.alarms().set(alarm, RuntimeClock.later(worker.dispatcher().clock().nanos(), nanos));
  }

  void clear() {
    if (alarm != null) {
      tenant.worker().alarms().cancel(alarm);
      alarm = null;
    }
  }
}
