package io.defcon.internal.filter;

import io.defcon.internal.value.Numbers;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The six comparisons. Between unlike types each is false; only numbers have an order. */
public enum Relation {
  EQ("="),
  NE("<>"),
  LT("<"),
  LE("<="),
  GT(">"),
  GE(">=");

  final String symbol;

  Relation(String symbol) {
    this.symbol = symbol;
  }

  /** A hash key that equal values share, or null for a value that is too costly to hash. */
  public static @Nullable Object key(Object value) {
    if (value instanceof String) {
      return value;
    } else if (value instanceof Number number) {
      return Numbers.approximate(number);
    } else if (value instanceof Character) {
      return value.toString();
    }
    return value instanceof Collection || value instanceof Map || value instanceof Record
        ? null
        : value;
  }

  /** Whether two such values are equal if their keys are. Numbers that differ can share a key. */
  public static boolean hasExactKey(Object value) {
    if (value instanceof Double real) {
      return !real.isNaN();
    }
    return !(value instanceof Number number)
        || (Numbers.isIntegral(number) && Math.abs(number.doubleValue()) < Numbers.EXACT);
  }

  boolean holds(Object a, Object b) {
    if (a instanceof String x && b instanceof String y) {
      return this == EQ ? x.equals(y) : this == NE && !x.equals(y);
    }
    if (a instanceof Number x && b instanceof Number y) {
      int order = Numbers.compare(x, y);
      return order != Numbers.UNORDERED && holds(order);
    }
    if (a instanceof Character || b instanceof Character) {
      return holds(asText(a), asText(b));
    }
    return !isOrdering() && kind(a) == kind(b) && a.equals(b) == (this == EQ);
  }

  private boolean holds(int order) {
    return switch (this) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
    };
  }

  boolean isOrdering() {
    return this != EQ && this != NE;
  }

  /** The same relation with its sides exchanged. */
  Relation mirrored() {
    return switch (this) {
      case EQ, NE -> this;
      case LT -> GT;
      case LE -> GE;
      case GT -> LT;
      case GE -> LE;
    };
  }

  static Object asText(Object value) {
    return value instanceof Character ? value.toString() : value;
  }

  private static Class<?> kind(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }
}
