package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.UnitLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stack traces as a unit may see them. They end at its outermost frame, because those below show
 * what the runtime is doing for others. The aspect calls this.
 */
public final class StackTraces {
  private StackTraces() {}

  /** What stands in for {@link Throwable#getStackTrace}. */
  public static StackTraceElement[] of(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    int end = frames.length;
    while (end > 0 && !UnitLoader.isUnits(frames[end - 1])) {
      end--;
    }
    // With no frame of the runtime's below, the unit has set the trace itself.
    boolean recorded =
        Stream.of(frames)
            .skip(end)
            .anyMatch(frame -> frame.getClassName().startsWith("io.defcon.internal."));
    return recorded ? Arrays.copyOf(frames, end) : frames;
  }

  /** What stands in for {@link Throwable#printStackTrace()}. */
  public static String describe(Throwable thrown) {
    StringBuilder text = new StringBuilder();
    describe(thrown, "", "", text, Collections.newSetFromMap(new IdentityHashMap<>()));
    return text.toString();
  }

  private static void describe(
      @Nullable Throwable thrown,
      String indent,
      String caption,
      StringBuilder text,
      Set<Throwable> seen) {
    if (thrown == null || !seen.add(thrown)) {
      return;
    }
    text.append(indent)
        .append(caption)
        .append(ObjectMethods.text(thrown))
        .append(System.lineSeparator());
    for (StackTraceElement frame : of(thrown)) {
      text.append(indent).append("\tat ").append(frame).append(System.lineSeparator());
    }
    for (Throwable suppressed : thrown.getSuppressed()) {
      describe(suppressed, indent + "\t", "Suppressed: ", text, seen);
    }
    describe(thrown.getCause(), indent, "Caused by: ", text, seen);
  }
}
