package io.defcon.internal.filter;

import java.util.function.Consumer;

/** {@code =} or {@code <>} between two conditions, as in {@code (a > 1) = TRUE}. */
record Equivalence(Condition left, boolean same, Condition right) implements Condition {
  @Override
  public <V> TruthValue test(Selectable<V> parts, V viewer) {
    TruthValue a = left.test(parts, viewer);
    TruthValue b = right.test(parts, viewer);
    return a == TruthValue.UNKNOWN || b == TruthValue.UNKNOWN
        ? TruthValue.UNKNOWN
        : TruthValue.of((a == b) == same);
  }

  @Override
  public void forEachPath(Consumer<PartPath> action) {
    left.forEachPath(action);
    right.forEachPath(action);
  }

  @Override
  public int terms() {
    return left.terms() + right.terms();
  }

  @Override
  public int depth() {
    return 1 + Math.max(left.depth(), right.depth());
  }

  @Override
  public String toString() {
    return "(" + left + (same ? ") = (" : ") <> (") + right + ")";
  }
}
