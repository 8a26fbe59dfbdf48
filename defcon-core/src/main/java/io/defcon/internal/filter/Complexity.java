package io.defcon.internal.filter;

import io.defcon.internal.value.Components;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The caps on a filter. They bound the stack and the time that a worker spends judging it. */
public final class Complexity {
  static final int MAX_LENGTH = 65_536;
  static final int MAX_TERMS = 10_000;
  static final int MAX_DEPTH = 64;

  private Complexity() {}

  /** The condition, if it is within the caps. */
  public static Condition checked(Condition condition) {
    checkTerms(condition.terms());
    checkDepth(condition.depth());
    return condition;
  }

  static void checkDepth(int levels) {
    if (levels > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "A filter has at most " + MAX_DEPTH + " levels of nesting. Flatten it.");
    }
  }

  /** Refuses more terms than a filter may have. */
  public static void checkTerms(int terms) {
    if (terms > MAX_TERMS) {
      throw new IllegalArgumentException(
          "A filter has at most " + MAX_TERMS + " terms. Split it into several subscriptions.");
    }
  }

  /** The frozen operand, if comparing with it is cheap. What it holds twice counts twice. */
  public static Object checkedOperand(Object operand) {
    countValues(operand, 0);
    return operand;
  }

  private static int countValues(@Nullable Object value, int before) {
    int count = before + 1;
    checkTerms(count);
    Collection<?> contents = List.of();
    if (value instanceof Map<?, ?> map) {
      count = countValues(map.keySet(), count);
      contents = map.values();
    } else if (value instanceof Collection<?> elements) {
      contents = elements;
    } else if (value instanceof Record) {
      contents = Components.contents(value);
    }
    for (Object content : contents) {
      count = countValues(content, count);
    }
    return count;
  }

  static void checkLength(long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A selector or path has at most "
              + MAX_LENGTH
              + " characters, and this has "
              + length
              + ". Split it into several subscriptions.");
    }
  }
}
