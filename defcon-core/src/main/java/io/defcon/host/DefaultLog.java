package io.defcon.host;

import io.defcon.internal.sandbox.SafeText;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes reports so that a unit's text can never begin a line of the log. */
final class DefaultLog {
  private static final System.Logger LOGGER = System.getLogger("io.defcon");
  private static final int MAX_CAUSES = 8;
  private static final int MAX_FRAMES = 24;

  private DefaultLog() {}

  static void write(System.Logger.Level level, String message, @Nullable Throwable thrown) {
    if (!LOGGER.isLoggable(level)) {
      return;
    }
    StringBuilder text = new StringBuilder(SafeText.oneLine(message));
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      text.append(depth == 0 ? ": " : "\n  caused by ").append(SafeText.oneLine(cause.toString()));
      Stream.of(cause.getStackTrace())
          .limit(MAX_FRAMES)
          .forEach(frame -> text.append("\n    at ").append(SafeText.oneLine(frame.toString())));
      cause = cause.getCause();
    }
    LOGGER.log(level, text.toString());
  }
}
