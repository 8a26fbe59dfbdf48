package io.defcon.internal.selector;

/** The caps on a filter. They bound the stack and the time that a worker spends judging it. */
public final class Complexity {
  static final int MAX_LENGTH = 65_536;
  static final int MAX_TERMS = 10_000;
  static final int MAX_DEPTH = 64;

  private Complexity() {}

  /** The condition, if it is within the caps. */
  public static Condition checked(Condition condition) {
    checkTerms(condition.terms());
    if (condition.depth() > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "A filter has at most " + MAX_DEPTH + " levels of nesting. Flatten it.");
    }
    return condition;
  }

  /** Refuses more terms than a filter may have. */
  public static void checkTerms(int terms) {
    if (terms > MAX_TERMS) {
      throw new IllegalArgumentException(
          "A filter has at most " + MAX_TERMS + " terms. Split it into several subscriptions.");
    }
  }

  static void checkLength(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A selector or path has at most "
              + MAX_LENGTH
              + " characters, and this has "
              + text.length()
              + ". Split it into several subscriptions.");
    }
  }
}
