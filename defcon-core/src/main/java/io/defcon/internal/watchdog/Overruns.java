package io.defcon.internal.watchdog;

import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.Stop;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Puts an {@link Overrun} into the host's terms. */
public final class Overruns {
  private static final int MAX_FRAMES = 256;

  private Overruns() {}

  /** The limit that was passed. */
  public static Limit limit(Overrun overrun) {
    return switch (overrun) {
      case CPU -> Limit.CALLBACK_CPU_TIME;
      case MEMORY -> Limit.CALLBACK_ALLOCATED_MIB;
      case STACK -> Limit.CALLBACK_FRAMES;
    };
  }

  /** What one callback may use. */
  public static long allowance(Overrun overrun, Quota quota) {
    return switch (overrun) {
      case CPU -> quota.nanos(Limit.CALLBACK_CPU_TIME);
      case MEMORY -> quota.bytes;
      case STACK -> quota.frames;
    };
  }

  /**
   * What a sandboxed callback's exception says of its limits: it marks the unit if it is an
   * overflow. Gives where the unit was, if it has overrun and that is safe to ask.
   */
  public static StackTraceElement @Nullable [] note(Throwable thrown, Compartment unit) {
    if (thrown instanceof StackOverflowError || thrown instanceof OutOfMemoryError) {
      unit.markOverrun(thrown instanceof StackOverflowError ? Overrun.STACK : Overrun.MEMORY);
    }
    // Any other class could override the call.
    return unit.overrun() != null
            && (thrown.getClass() == Stop.class || thrown.getClass().getClassLoader() == null)
        ? thrown.getStackTrace()
        : null;
  }

  public static String describe(Overrun overrun, Quota quota) {
    Limit limit = limit(overrun);
    String excess =
        switch (overrun) {
          case CPU ->
              "ran for more than "
                  + quota.limits().time(limit).toMillis()
                  + " ms of processor time";
          case MEMORY ->
              "needed more than " + quota.count(limit) + " MiB, or more than the heap had";
          case STACK ->
              "went deeper than " + quota.count(limit) + " frames, or than the stack allows";
        };
    return "A callback "
        + excess
        + ". Spread the work over several with UnitContext.schedule, or ask the host to raise "
        + limit
        + ".";
  }

  /** The unit's failure. Its stack trace is where the unit was, if that is known. */
  public static Throwable failure(String message, StackTraceElement @Nullable [] where) {
    Throwable failure = new LimitExceededException(message);

    failure.setStackTrace(
        where == null
            ? new StackTraceElement[0]
            : Arrays.copyOf(where, Math.min(where.length, MAX_FRAMES)));
    return failure;
  }
}
