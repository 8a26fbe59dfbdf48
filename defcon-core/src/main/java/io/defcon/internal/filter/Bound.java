package io.defcon.internal.filter;

import org.jspecify.annotations.Nullable;

/**
 * A span that the number in one part must be in for a condition to be true, and perhaps another.
 * Strictly inside it every comparison of that part holds, and strictly outside one of them fails.
 *
 * @param name the part's
 * @param low the lower end, as {@link io.defcon.internal.value.Numbers#approximate} gives it
 * @param high the upper end
 * @param next the same for a part of another name
 */
public record Bound(String name, double low, double high, @Nullable Bound next) {
  /** How many parts a condition can have bounds on. */
  static final int MAX_PARTS = 2;

  /** Whether two chains are about the same parts, in the same order. */
  public static boolean sameNames(@Nullable Bound a, @Nullable Bound b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.name.equals(b.name) && sameNames(a.next, b.next);
  }
}
