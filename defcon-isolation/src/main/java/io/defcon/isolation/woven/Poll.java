package io.defcon.isolation.woven;

import io.defcon.isolation.internal.runtime.StopSwitch;
import java.lang.invoke.MethodHandle;

/**
 * The stop check of one jar. The handle is a constant, so the JIT drops the check until it is
 * armed.
 */
public final class Poll {
  private static final MethodHandle CHECK =
      ((StopSwitch.Owner) Poll.class.getClassLoader()).stopSwitch().check();

  private Poll() {}

  /** At each back edge and method entry. */
  public static void poll() throws Throwable {
    CHECK.invokeExact();
  }
}
