package io.defcon.internal.message;

import io.defcon.Limit;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.sandbox.UsageAccount;

/**
 * A tenant, as messages, timers and back-pressure see it. They know a worker only by its identity.
 * Thread-safe.
 */
public abstract class TenantAccount extends UsageAccount {
  /** Its limits. */
  public final Quota quota;

  /** Whether it is a deployment. */
  public final boolean hasUnits;

  /** Whether the host has exempted it from being failed for a backlog. */
  public final boolean essential;

  /** Whether it is an input that can wait for ever, such as a file, and so cuts no receiver off. */
  public volatile boolean patient;

  /** Takes whether each callback is measured. */
  protected TenantAccount(Quota quota, boolean hasUnits, boolean essential, boolean exact) {
    super(exact);
    this.quota = quota;
    this.hasUnits = hasUnits;
    this.essential = essential;
  }

  /** The worker that runs it now. */
  public abstract Object worker();

  /** The worker that it belongs to. */
  public abstract Object home();

  /** Whether it runs on a side worker. */
  public final boolean isAside() {
    return worker() != home();
  }

  /** Whether it shares a worker that it could be moved from. */
  public abstract boolean canStepAside();

  /** Has it moved to a side worker before that runs what is posted next, if it can be. */
  public abstract void stepAside(Limit limit, String why);

  /** Whether another is this one, or one of the child JVM's deployments that this stands for. */
  public abstract boolean covers(TenantAccount other);
}
