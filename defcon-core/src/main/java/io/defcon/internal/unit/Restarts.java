package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.internal.dispatch.RuntimeClock;
import io.defcon.internal.spec.PolicyData;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides when a deployed unit that has failed starts again. Used on its worker. */
final class Restarts {
  private static final long SITE_POLL_NANOS = 10_000_000;
  private static final long NEVER = Long.MIN_VALUE;

  private final DeployedFamily family;
  private final Deadline deadline;
  private final Consumer<Blueprint> start;
  private long startedAt;
  private long lastWait;

  /** Since when each version has failed in its start or on its first event. */
  private long fruitlessSince = NEVER;

  /** What is to be started when the wait is over. */
  private @Nullable Blueprint due;

  /** Whether the last version was started without its wait. */
  private boolean hurried;

  Restarts(DeployedFamily family, Consumer<Blueprint> start) {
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
  boolean failed(PolicyData.Backoff policy, Blueprint again, long deliveries) {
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
    boolean inVain = hurried && deliveries == 0;
    hurried = false;
    return !inVain
        && (fruitlessSince == NEVER
            || now - fruitlessSince - family.quota.nanos(Limit.LAG_TIME) <= longest);
  }

  /** Restarts it now, if it is waiting. */
  void hurry() {
    if (due != null) {
      hurried = true;
      start.accept(due);
    }
  }

  /** The worker goes on while a new child JVM starts. A simulation's clock would not wait. */
  private void restart(Blueprint blueprint) {
    if (clock().isVirtual() || family.placement.isPrepared(blueprint.type())) {
      start.accept(blueprint);
    } else {
      deadline.set(SITE_POLL_NANOS, () -> restart(blueprint));
    }
  }

  private RuntimeClock clock() {
    return family.home.dispatcher().clock();
  }
}
