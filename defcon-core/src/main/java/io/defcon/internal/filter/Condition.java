package io.defcon.internal.filter;

import java.util.function.Consumer;

/** A filter's tree. {@code toString} gives selector syntax. */
public interface Condition {
  /** Judges the parts that {@code viewer} can see. */
  <V> TruthValue test(Selectable<V> parts, V viewer);

  /** Reports each path that the condition reads. */
  void forEachPath(Consumer<PartPath> action);

  /** How many terms count against {@link Complexity}. */
  default int terms() {
    return 1;
  }

  /** How many levels count against {@link Complexity}. */
  default int depth() {
    return 1;
  }

  /** Whether it is plain that another condition would answer and print just as this one does. */
  default boolean isSameAs(Condition other) {
    return this == other;
  }

  /** A test of the value at one path: true if any version passes, unknown if there is none. */
  interface OnPath extends Condition {
    /** Where the value is. */
    PartPath path();

    /** Whether one version passes. */
    boolean accepts(Object value);

    @Override
    default <V> TruthValue test(Selectable<V> parts, V viewer) {
      return path().test(parts, viewer, this::accepts);
    }

    @Override
    default void forEachPath(Consumer<PartPath> action) {
      action.accept(path());
    }
  }

  /** A path against a constant. */
  record Compare(PartPath path, Relation relation, Object operand) implements OnPath {
    @Override
    public boolean accepts(Object value) {
      return relation.holds(value, operand);
    }

    /** Equal collections can differ in their order. */
    @Override
    public boolean isSameAs(Condition other) {
      return Relation.key(operand) != null && equals(other);
    }

    @Override
    public String toString() {
      return path + " " + relation.symbol + " " + new Operand.Literal(operand);
    }
  }

  /** {@code IS NOT NULL}. */
  record Exists(PartPath path) implements OnPath {
    @Override
    public boolean accepts(Object value) {
      return true;
    }

    @Override
    public <V> TruthValue test(Selectable<V> parts, V viewer) {
      return TruthValue.of(OnPath.super.test(parts, viewer) == TruthValue.TRUE);
    }

    @Override
    public String toString() {
      return path + " IS NOT NULL";
    }
  }

  /** {@code TRUE} or {@code FALSE}. */
  record Constant(boolean value) implements Condition {
    @Override
    public <V> TruthValue test(Selectable<V> parts, V viewer) {
      return TruthValue.of(value);
    }

    @Override
    public void forEachPath(Consumer<PartPath> action) {}

    @Override
    public String toString() {
      return value ? "TRUE" : "FALSE";
    }
  }

  /** {@code NOT}. */
  record Not(Condition inner) implements Condition {
    @Override
    public <V> TruthValue test(Selectable<V> parts, V viewer) {
      return inner.test(parts, viewer).not();
    }

    @Override
    public void forEachPath(Consumer<PartPath> action) {
      inner.forEachPath(action);
    }

    @Override
    public int terms() {
      return inner.terms();
    }

    @Override
    public int depth() {
      return inner.depth() + 1;
    }

    @Override
    public String toString() {
      return inner instanceof Junction ? "NOT (" + inner + ")" : "NOT " + inner;
    }
  }
}
