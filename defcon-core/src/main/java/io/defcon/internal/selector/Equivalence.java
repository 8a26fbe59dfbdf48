package io.defcon.internal.selector;

import java.util.function.Consumer;

/** {@code =} or {@code <>} between two conditions, as in {@code (a > 1) = TRUE}. */
record Equivalence(Condition left, boolean same, Condition right) implements Condition {
  @Override
  public <V> Truth test(Selectable<V> parts, V viewer) {
    Truth a = left.test(parts, viewer);
    Truth b = right.test(parts, viewer);
    return a == Truth.UNKNOWN || b == Truth.UNKNOWN ? Truth.UNKNOWN : Truth.of((a == b) == same);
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
