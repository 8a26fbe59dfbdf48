package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The general comparison: {@code BETWEEN}, arithmetic, or a path on each side. It is true if some
 * choice of one version for each path makes it true.
 */
final class Comparison implements Condition {
  /** The choices multiply, so only this many are tried. The answer past them is unknown. */
  private static final int MAX_CHOICES = 1 << 20;

  private final List<Operand> operands;
  private final Function<Map<PartPath, Object>, TruthValue> judge;
  private final String format;
  private final List<PartPath> paths;

  /** A simpler condition that is true whenever this one is, if one is known. */
  final @Nullable Condition implied;

  private Comparison(
      List<Operand> operands,
      String format,
      @Nullable Condition implied,
      Function<Map<PartPath, Object>, TruthValue> judge) {
    this.implied = implied;
    this.operands = operands;
    this.format = format;
    this.judge = judge;
    Set<PartPath> distinct = new LinkedHashSet<>();
    operands.forEach(operand -> operand.forEachPath(distinct::add));
    this.paths = List.copyOf(distinct);
  }

  static Condition of(Operand left, Relation relation, Operand right) {
    if (left instanceof Operand.Reference name && right instanceof Operand.Literal constant) {
      return new Compare(name.path(), relation, constant.value());
    }
    if (left instanceof Operand.Literal && right instanceof Operand.Reference) {
      return of(right, relation.mirrored(), left);
    }
    return new Comparison(
        List.of(left, right),
        "%s " + relation.symbol + " %s",
        null,
        versions -> compare(left, relation, right, versions));
  }

  static Condition between(Operand value, Operand low, Operand high) {
    return new Comparison(
        List.of(value, low, high),
        "%s BETWEEN %s AND %s",
        Junction.of(true, List.of(of(value, Relation.GE, low), of(value, Relation.LE, high))),
        versions ->
            compare(value, Relation.GE, low, versions)
                .and(compare(value, Relation.LE, high, versions)));
  }

  /** JMS defines this as "less than low or greater than high", so a string is neither. */
  static Condition notBetween(Operand value, Operand low, Operand high) {
    return Junction.of(false, List.of(of(value, Relation.LT, low), of(value, Relation.GT, high)));
  }

  private static TruthValue compare(
      Operand left, Relation relation, Operand right, Map<PartPath, Object> versions) {
    Object a = left.evaluate(versions);
    Object b = right.evaluate(versions);
    return a == null || b == null ? TruthValue.UNKNOWN : TruthValue.of(relation.holds(a, b));
  }

  @Override
  public <V> TruthValue test(Selectable<V> parts, V viewer) {
    Map<PartPath, Object> chosen = new HashMap<>();
    List<VersionChoice> choices = new ArrayList<>();
    for (PartPath path : paths) {
      List<Object> versions = path.versions(parts, viewer);
      if (!versions.isEmpty()) {
        chosen.put(path, versions.get(0));
        choices.add(new VersionChoice(path, versions));
      }
    }
    TruthValue result = TruthValue.FALSE;
    for (int tried = 0; tried < MAX_CHOICES; tried++) {
      TruthValue truth = judge.apply(chosen);
      if (truth == TruthValue.TRUE) {
        return truth;
      }
      result = truth == TruthValue.UNKNOWN ? truth : result;
      if (!advance(choices, chosen)) {
        return result;
      }
    }
    return TruthValue.UNKNOWN;
  }

  /** Moves to the next choice like an odometer; false once all have been made. */
  private static boolean advance(List<VersionChoice> choices, Map<PartPath, Object> chosen) {
    for (VersionChoice choice : choices) {
      choice.position = (choice.position + 1) % choice.versions.size();
      chosen.put(choice.path, choice.versions.get(choice.position));
      if (choice.position != 0) {
        return true;
      }
    }
    return false;
  }

  private static final class VersionChoice {
    final PartPath path;
    final List<Object> versions;
    int position;

    VersionChoice(PartPath path, List<Object> versions) {
      this.path = path;
      this.versions = versions;
    }
  }

  @Override
  public void forEachPath(Consumer<PartPath> action) {
    paths.forEach(action);
  }

  @Override
  public int terms() {
    return operands.stream().mapToInt(Operand::terms).sum();
  }

  @Override
  public String toString() {
    return format.formatted(operands.toArray());
  }
}
