package io.defcon.internal.sandbox;

/**
 * A stack overflow inside one match of a regular expression, as a long text causes. Whoever wrote
 * the text chose its length, and only the matcher was left half-way. So it is an exception like any
 * other, and does not fail the unit.
 */
public final class RegexOverflow {
  /** Room for what the matcher calls, such as the text's {@code charAt}. */
  private static final int LEAF_FRAMES = 16;

  /** No match goes this deep unless it recurses. */
  private static final int MATCHER_FRAMES = 128;

  private RegexOverflow() {}

  /** Whether this is one. It runs none of a unit's code. */
  public static boolean is(Throwable thrown) {
    if (thrown.getClass() != StackOverflowError.class) {
      return false;
    }
    StackTraceElement[] frames = thrown.getStackTrace();
    if (frames.length < MATCHER_FRAMES) {
      return false;
    }
    for (int i = 0; i < MATCHER_FRAMES; i++) {
      if (UnitLoader.isUnits(frames[i])
          || (i >= LEAF_FRAMES && !frames[i].getClassName().startsWith("java.util.regex."))) {
        return false;
      }
    }
    return true;
  }

  /** What the host is to hear of an exception: itself, unless it is one of these. */
  public static Throwable explain(Throwable thrown) {
    if (!is(thrown)) {
      return thrown;
    }
    Throwable cause =
        new IllegalArgumentException(
            "A regular expression ran out of stack on a long text. A group such as (a|b)* takes"
                + " stack for each repetition. Write [ab]* or the possessive (a|b)*+, or check the"
                + " text's length first.");
    cause.setStackTrace(
        new StackTraceElement[0]); // The JVM has recorded only the matcher's frames.
    return cause;
  }
}
