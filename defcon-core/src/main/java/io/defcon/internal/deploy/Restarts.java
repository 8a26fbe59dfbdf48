package io.defcon.internal.deploy;

import io.defcon.Limit;
import io.defcon.internal.apidata.PolicyData;
import io.defcon.internal.timer.RuntimeClock;
import io.defcon.internal.unit.CheckedSpec;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides when a deployed unit that has failed starts again. Used on its worker. */
final class Restarts {
  private static final long JVM_POLL_NANOS = 10_000_000;
  private static final long NEVER = Long.MIN_VALUE;

  private final DeployedFamily family;
  private final Deadline deadline;
  private final Consumer<CheckedSpec> start;
  private long startedAt;
  private long lastWait;

  /** Since when each version has failed in its start or on its first event. */
  private long fruitlessSince = NEVER;

  /** What is to be started when the wait is over. */
  private @Nullable CheckedSpec due;

  /** Whether the last version was started without its wait. */
  private boolean skippedWait;

  Restarts(DeployedFamily family, Consumer<CheckedSpec> start) {
    this.family = family;
    this.deadline = new Deadline(family.tenant);
    this.start = start;
  }

  boolean isWaiting() {
    return due != null;
  }

  /** A version is starting, or none will. */
  void reset() {
    due = null;
    deadline.clear();
    startedAt = clock().nanos();
  }

  /**
   * Begins the wait after a version that was given so many events has failed. False if there is no
   * hope that the next will handle any.
   */
  boolean failed(PolicyData.Backoff policy, CheckedSpec again, long deliveries) {
    long now = clock().nanos();
    long longest = RuntimeClock.nanosOf(policy.longest());
    boolean lasted = now - startedAt >= longest;
    if (lasted || deliveries > 1) {
      fruitlessSince = NEVER;
    } else if (fruitlessSince == NEVER) {
      fruitlessSince = now;
    }
    lastWait =
        lasted || lastWait == 0
            ? RuntimeClock.nanosOf(policy.first())
            : Math.min(longest, RuntimeClock.later(lastWait, lastWait));
    due = again;
    deadline.set(lastWait, () -> restart(again));
    boolean inVain = skippedWait && deliveries == 0;
    skippedWait = false;
    return !inVain
        && (fruitlessSince == NEVER
            || now - fruitlessSince - family.quota.nanos(Limit.LAG_TIME) <= longest);
  }

  /** Restarts it now, if it is waiting. */
  void skipWait() {
    if (due != null) {
      skippedWait = true;
      start.accept(due);
    }
  }

  /** The worker goes on while a new child JVM starts. A simulation's clock would not wait. */
  private void restart(CheckedSpec checked) {
    if (clock().isVirtual() || family.placement.isPrepared(checked.type())) {
      start.accept(checked);
    } else {
      deadline.set(JVM_POLL_NANOS, () -> restart(checked));
    }
  }

  private RuntimeClock clock() {
    return family.home.dispatcher().clock();
  }
}
