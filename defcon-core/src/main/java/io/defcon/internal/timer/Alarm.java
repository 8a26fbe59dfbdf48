package io.defcon.internal.timer;

import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.TenantTask;

/** Something that a worker does at a set time. */
public abstract class Alarm implements TenantTask {
  private final TenantAccount tenant;

  long due;

  /** Its place among the alarms of one instant. */
  long serial;

  /** Its place in the heap, or -1 if it is not pending. */
  int place = -1;

  /** Makes one that is not pending. */
  protected Alarm(TenantAccount tenant) {
    this.tenant = tenant;
  }

  @Override
  public final TenantAccount tenant() {
    return tenant;
  }

  boolean isBefore(Alarm other) {
    return due != other.due ? due < other.due : serial < other.serial;
  }

  /** Runs on the worker, unless the runtime has begun to close. */
  @Override
  public abstract void run();
}
