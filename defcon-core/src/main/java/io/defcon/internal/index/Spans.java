package io.defcon.internal.index;

import io.defcon.internal.selector.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the children of one branch whose {@link Span} may hold a number.
 *
 * <p>A span with one bound is a key of its own, kept in order. One with two is filed under the one
 * or two <em>cells</em> that it touches, in the finest grid whose cells are wider than it. A search
 * looks at one cell of each grid in use, however many spans there are.
 */
final class Spans {
  private static final int FINEST = -60;

  /** The numbers from {@code index} up to {@code index + 1}, times two to the {@code grid}. */
  private record Cell(int grid, double index) {
    static Cell of(int grid, double number) {
      return new Cell(grid, Math.floor(Math.scalb(number, -grid)) + 0.0);
    }

    /** A double's own hash has little in its low bits. */
    @Override
    public int hashCode() {
      return Long.hashCode((long) index) + 31 * grid;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Cell cell && grid == cell.grid && index == cell.index;
    }
  }

  private final NavigableMap<Double, Node> from = new TreeMap<>();
  private final NavigableMap<Double, Node> upTo = new TreeMap<>();
  private final Map<Cell, Node> cells = new HashMap<>();
  private final Map<Integer, Integer> cellsOfGrid = new HashMap<>();
  private int[] grids = {};

  /** The keys that a span is filed under. */
  static List<Object> keysOf(Span span) {
    double width = span.high() - span.low();
    if (!Double.isFinite(width)) {
      return List.of(
          Double.isFinite(span.low()) ? new Span(span.low(), Double.POSITIVE_INFINITY) : span);
    }
    int grid = Math.max(FINEST, Math.getExponent(width) + 1);
    Cell first = Cell.of(grid, span.low());
    Cell last = Cell.of(grid, span.high());
    return first.equals(last) ? List.of(first) : List.of(first, last);
  }

  static boolean isKey(Object key) {
    return key instanceof Span || key instanceof Cell;
  }

  Node child(Object key, Supplier<Node> made) {
    if (key instanceof Span span) {
      return Double.isFinite(span.low())
          ? from.computeIfAbsent(span.low(), low -> made.get())
          : upTo.computeIfAbsent(span.high(), high -> made.get());
    }
    return cells.computeIfAbsent(
        (Cell) key,
        cell -> {
          count(cell.grid, 1);
          return made.get();
        });
  }

  void remove(Object key) {
    if (key instanceof Cell cell) {
      cells.remove(cell);
      count(cell.grid, -1);
    } else if (Double.isFinite(((Span) key).low())) {
      from.remove(((Span) key).low());
    } else {
      upTo.remove(((Span) key).high());
    }
  }

  private void count(int grid, int change) {
    cellsOfGrid.merge(grid, change, (before, more) -> before + more == 0 ? null : before + more);
    if (cellsOfGrid.size() != grids.length) {
      grids = cellsOfGrid.keySet().stream().mapToInt(Integer::intValue).toArray();
    }
  }

  boolean isEmpty() {
    return from.isEmpty() && upTo.isEmpty() && cells.isEmpty();
  }

  void forEachHolding(double number, Consumer<Node> action) {
    if (!from.isEmpty()) {
      from.headMap(number, true).values().forEach(action);
    }
    if (!upTo.isEmpty()) {
      upTo.tailMap(number, true).values().forEach(action);
    }
    for (int grid : grids) {
      Node node = cells.get(Cell.of(grid, number));
      if (node != null) {
        action.accept(node);
      }
    }
  }

  /** For a part with several versions, each of which may meet one bound. */
  void forEachWithTwoBounds(Consumer<Node> action) {
    cells.values().forEach(action);
  }
}
