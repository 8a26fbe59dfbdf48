package io.defcon.internal.unit;

import io.defcon.Unit;
import io.defcon.internal.site.Site;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a family's sandboxed code runs: here, or at a site. Trusted classes that the host offers
 * always run here. Thread-safe.
 */
record Placement(@Nullable Site site) {
  static final Placement HERE = new Placement(null);

  static Placement of(Blueprint deployment) {
    return deployment.site() == null ? HERE : new Placement(deployment.site());
  }

  /** Runs a trusted or sandboxed unit's constructor, so call it as a callback. */
  Unit newUnit(Class<?> type, UnitInstance unit) throws Throwable {
    return site != null && unit.sandboxed
        ? site.standIn(type, new InstanceAnchor(unit))
        : Catalog.construct(type);
  }

  /** Has the caller, and not a worker, wait for the site to be ready for a class. */
  <T> T whenPrepared(Class<?> type, Supplier<T> action) {
    if (site == null || !Catalog.isSandboxed(type)) {
      return action.get();
    }
    Object visitor = new Object();
    site.enter(visitor);
    try {
      site.prepare(type);
      return action.get();
    } finally {
      site.leave(visitor);
    }
  }

  /** Whether a unit of this class can start without holding up its worker. */
  boolean isPrepared(Class<?> type) {
    return site == null || !Catalog.isSandboxed(type) || site.isPrepared(type);
  }

  void enter(Family family) {
    if (site != null) {
      site.enter(family);
    }
  }

  void leave(Family family) {
    if (site != null) {
      site.leave(family);
    }
  }
}
