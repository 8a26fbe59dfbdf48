package io.defcon.isolation.internal.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;

/** Turns one jar's stop checks on and off. Either change recompiles the jar's code. Thread-safe. */
public final class StopSwitch {
  /** A loader that has one. */
  public interface Owner {
    /** The switch. */
    StopSwitch stopSwitch();
  }

  private static final MethodHandle OFF = find(StopSwitch.class, "nothing");
  private static final MethodHandle ON = find(CallbackMeter.class, "check");

  private final MutableCallSite site = new MutableCallSite(OFF);
  private final MethodHandle check = site.dynamicInvoker();
  private int armed;

  /** Makes one that is off. */
  public StopSwitch() {}

  /** What woven code calls. */
  public MethodHandle check() {
    return check;
  }

  /** Counts a unit that must stop (1), or that has (-1). */
  public synchronized void count(int change) {
    armed += change;
    site.setTarget(armed > 0 ? ON : OFF);
    MutableCallSite.syncAll(new MutableCallSite[] {site});
  }

  static void nothing() {}

  private static MethodHandle find(Class<?> owner, String name) {
    try {
      return MethodHandles.lookup().findStatic(owner, name, MethodType.methodType(void.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
