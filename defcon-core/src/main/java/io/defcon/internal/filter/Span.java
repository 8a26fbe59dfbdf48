package io.defcon.internal.filter;

import io.defcon.internal.value.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The numbers from one bound to another, both included. They are {@link Numbers#approximate}, so a
 * span holds all that a condition accepts, and perhaps a little more.
 */
public record Span(double low, double high) {
  /** What a comparison with a number accepts, or null if that is not a span. */
  static @Nullable Span of(Relation relation, Object operand) {
    double bound = operand instanceof Number number ? Numbers.approximate(number) : Double.NaN;
    if (!relation.isOrdering() || !Double.isFinite(bound)) {
      return null;
    }
    return relation == Relation.GT || relation == Relation.GE
        ? new Span(bound, Double.POSITIVE_INFINITY)
        : new Span(Double.NEGATIVE_INFINITY, bound);
  }

  /** Bounds that cross can still both be met, by two versions of a part, so one of them stays. */
  Span and(Span other) {
    Span both = intersection(other);
    return both.isEmpty() ? this : both;
  }

  /** The numbers that are in both. */
  public Span intersection(Span other) {
    return new Span(Math.max(low, other.low), Math.min(high, other.high));
  }

  /** The least span that holds both. */
  public Span hull(Span other) {
    return new Span(Math.min(low, other.low), Math.max(high, other.high));
  }

  /** Whether its bounds cross. */
  public boolean isEmpty() {
    return low > high;
  }
}
