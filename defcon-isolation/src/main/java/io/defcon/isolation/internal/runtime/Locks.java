package io.defcon.isolation.internal.runtime;

import io.defcon.NeverShared;
import io.defcon.internal.sandbox.UnitLoader;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The rule that a unit locks only what it cannot share. No monitor is ever taken, so this guards
 * against a mistaken belief that one is, as well as against an attempt to signal.
 */
public final class Locks {
  private static final Set<String> VALUE_PACKAGES = Set.of("java.time", "java.math");

  private Locks() {}

  /** Throws, having told the host, if other units could hold the same object. */
  public static void check(Object monitor) {
    Class<?> type = monitor instanceof Class<?> named ? named : monitor.getClass();
    if (type.getClassLoader() instanceof UnitLoader
        || monitor instanceof NeverShared
        || !canBeShared(monitor)) {
      return;
    }
    String message =
        "Cannot lock a "
            + monitor.getClass().getName()
            + ", which other units can share. Lock a new Object(), or one of the jar's own classes.";
    throw Denials.refusal(message);
  }

  /**
   * Stands in for {@link Throwable#initCause}, which calls the cause's {@code toString} under the
   * exception's lock. The JVM gives all units the same few exceptions, known by their empty traces.
   */
  public static Throwable initCause(Throwable thrown, @Nullable Throwable cause) {
    if (thrown.getClass().getClassLoader() == null && thrown.getStackTrace().length == 0) {
      throw new IllegalStateException("The JVM shares this exception. Wrap it in a new one.");
    }
    return thrown.initCause(cause);
  }

  private static boolean canBeShared(Object monitor) {
    Class<?> type = monitor.getClass();
    return monitor instanceof String
        || monitor instanceof Boolean
        || monitor instanceof Character
        || monitor instanceof UUID
        || monitor instanceof Class
        || monitor instanceof Enum
        || (monitor instanceof Number && type.getPackageName().equals("java.lang"))
        || VALUE_PACKAGES.contains(type.getPackageName())
        // The API's objects, and the host's records.
        || (type.getClassLoader() != null && !type.isArray() && !TableCopies.include(type));
  }
}
