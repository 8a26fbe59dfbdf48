package io.defcon;

import io.defcon.internal.filter.Complexity;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.InCondition;
import io.defcon.internal.filter.Junction;
import io.defcon.internal.filter.PartPath;
import io.defcon.internal.filter.Relation;
import io.defcon.internal.filter.SelectorParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A condition on the visible parts of an event. It is immutable data, never a unit's code.
 *
 * <p>A path is a part's name, or {@code name.key.key} into a map or record; into a list, the key is
 * a position from 0. The logic is SQL's: a comparison with a missing part is unknown, and only a
 * true filter matches. Numbers compare by value across types. A filter has at most 10,000 terms and
 * 64 levels.
 */
public final class Filter {
  private static final Filter ANY = new Filter(new Condition.Constant(true));

  final Condition condition;

  Filter(Condition condition) {
    this.condition = Complexity.checked(condition);
  }

  /**
   * Reads a JMS message selector of at most 65,536 characters, in which a name may be a path.
   *
   * @throws IllegalArgumentException with the column of the mistake
   */
  public static Filter parse(String selector) {
    return new Filter(SelectorParser.parse(selector));
  }

  /** Matches every event that has a visible part. */
  public static Filter any() {
    return ANY;
  }

  /** The value at the path equals this one. */
  public static Filter eq(String path, Object value) {
    return compare(path, Relation.EQ, value);
  }

  /** The value at the path is of a like type, and differs from this one. */
  public static Filter ne(String path, Object value) {
    return compare(path, Relation.NE, value);
  }

  /** The value at the path equals one of these. */
  public static Filter in(String path, Object... values) {
    return in(path, Arrays.asList(values));
  }

  /** The value at the path equals one of these. */
  public static Filter in(String path, Collection<?> values) {
    List<Object> frozen = new ArrayList<>();
    for (Object value : values) {
      Complexity.checkTerms(frozen.size());
      frozen.add(operand(value));
    }
    return new Filter(new InCondition(PartPath.of(path), frozen));
  }

  /** The number at the path is greater than this one. */
  public static Filter gt(String path, Number value) {
    return compare(path, Relation.GT, value);
  }

  /** The number at the path is at least this one. */
  public static Filter ge(String path, Number value) {
    return compare(path, Relation.GE, value);
  }

  /** The number at the path is less than this one. */
  public static Filter lt(String path, Number value) {
    return compare(path, Relation.LT, value);
  }

  /** The number at the path is at most this one. */
  public static Filter le(String path, Number value) {
    return compare(path, Relation.LE, value);
  }

  /** Something is visible at the path. Never unknown. */
  public static Filter exists(String path) {
    return new Filter(new Condition.Exists(PartPath.of(path)));
  }

  /** The opposite. The opposite of unknown is unknown. */
  public static Filter not(Filter filter) {
    return new Filter(new Condition.Not(filter.condition));
  }

  /** Both hold. */
  public Filter and(Filter other) {
    return new Filter(Junction.of(true, List.of(condition, other.condition)));
  }

  /** Either holds. */
  public Filter or(Filter other) {
    return new Filter(Junction.of(false, List.of(condition, other.condition)));
  }

  private static Filter compare(String path, Relation relation, Object value) {
    return new Filter(new Condition.Compare(PartPath.of(path), relation, operand(value)));
  }

  /** The filter in selector syntax, as far as its operands have one. */
  @Override
  public String toString() {
    return condition.toString();
  }

  /** A collection that says it is too large is refused before it is copied. */
  private static Object operand(Object value) {
    Complexity.checkTerms(
        value instanceof Collection<?> items
            ? items.size()
            : value instanceof Map<?, ?> map ? map.size() : 0);
    return Complexity.checkedOperand(ValueFreezer.freeze(value));
  }
}
