package io.defcon.internal.unit;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The families of one runtime that have not ended, and the totals of those that have. Thread-safe.
 */
final class Registry {
  private final Set<Family> live = new LinkedHashSet<>();
  private Totals past = Totals.NONE;

  /** Takes a new family, or one that has been revived. */
  synchronized void join(Family family) {
    if (live.add(family)) {
      past = past.plus(-1, family.counted);
    }
  }

  /** Says whether it has left: a successor may have come since it was found to be gone. */
  synchronized boolean leaveIfGone(Family family) {
    boolean leaves = family.isGone() && live.remove(family);
    if (leaves) {
      family.counted = family.totals();
      past = past.plus(1, family.counted);
      family.feeder.detach();
    }
    return leaves;
  }

  synchronized List<Family> members() {
    return List.copyOf(live);
  }

  synchronized Totals totals() {
    return live.stream().map(Family::totals).reduce(past, (sum, more) -> sum.plus(1, more));
  }
}
