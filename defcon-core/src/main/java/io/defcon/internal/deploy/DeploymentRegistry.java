package io.defcon.internal.deploy;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The families of one runtime that have not ended, and the totals of those that have. Thread-safe.
 */
final class DeploymentRegistry {
  /**
   * In the order deployed, which is the order of stopping. A revived family takes its old place:
   * whether it had left can depend on a secret descendant.
   */
  private final Set<DeployedFamily> live =
      new TreeSet<>(Comparator.comparingLong(family -> family.number));

  private final ChildJvmWorkers workers;
  private long deployed;
  private CounterTotals past = CounterTotals.NONE;

  DeploymentRegistry(ChildJvmWorkers workers) {
    this.workers = workers;
  }

  synchronized long nextNumber() {
    return deployed++;
  }

  /** Takes a new family, or one that has been revived. */
  synchronized void join(DeployedFamily family) {
    if (live.add(family)) {
      past = past.plus(-1, family.counted);
      family.placement.enter(family);
      workers.count(family.home, 1);
    }
  }

  /** Says whether it has left: a successor may have come since it was found to be gone. */
  synchronized boolean leaveIfGone(DeployedFamily family) {
    boolean leaves = family.isGone() && live.remove(family);
    if (leaves) {
      family.counted = family.totals();
      past = past.plus(1, family.counted);
      family.tenant.attach(null);
      family.placement.leave(family);
      workers.count(family.home, -1);
    }
    return leaves;
  }

  synchronized List<DeployedFamily> members() {
    return List.copyOf(live);
  }

  synchronized CounterTotals totals() {
    return live.stream().map(DeployedFamily::totals).reduce(past, (sum, more) -> sum.plus(1, more));
  }
}
