package io.defcon.internal.unit;

import io.defcon.Unit;
import io.defcon.internal.childjvm.ExternalJvm;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a family's sandboxed code runs: here, or in another JVM. Trusted classes that the host
 * offers always run here. Thread-safe.
 */
public record Placement(@Nullable ExternalJvm jvm) {
  static final Placement HERE = new Placement(null);

  public static Placement of(CheckedSpec deployment) {
    return deployment.jvm() == null ? HERE : new Placement(deployment.jvm());
  }

  /** Runs a trusted or sandboxed unit's constructor, so call it as a callback. */
  Unit newUnit(Class<?> type, UnitInstance unit) throws Throwable {
    return jvm != null && unit.sandboxed
        ? jvm.standIn(type, new InstanceSupport(unit))
        : UnitCatalog.construct(type);
  }

  /** Has the caller, and not a worker, wait for that JVM to be ready for a class. */
  public <T> T whenPrepared(Class<?> type, Supplier<T> action) {
    if (jvm == null || !UnitCatalog.isSandboxed(type)) {
      return action.get();
    }
    Object visitor = new Object();
    jvm.enter(visitor);
    try {
      jvm.prepare(type);
      return action.get();
    } finally {
      jvm.leave(visitor);
    }
  }

  /** Whether a unit of this class can start without holding up its worker. */
  public boolean isPrepared(Class<?> type) {
    return jvm == null || !UnitCatalog.isSandboxed(type) || jvm.isPrepared(type);
  }

  public void enter(Family family) {
    if (jvm != null) {
      jvm.enter(family);
    }
  }

  public void leave(Family family) {
    if (jvm != null) {
      jvm.leave(family);
    }
  }
}
