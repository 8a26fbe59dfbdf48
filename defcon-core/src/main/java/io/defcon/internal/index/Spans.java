package io.defcon.internal.index;

import io.defcon.internal.selector.Span;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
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

  /** Where a span is filed. */
  sealed interface Key {}

  /** The numbers from a bound upward, or else up to it. */
  private record Bound(boolean from, double at) implements Key {}

  /** The numbers from {@code index} up to {@code index + 1}, times two to the {@code scale}. */
  private record Cell(int scale, double index) implements Key {}

  /** The cells of one width. */
  private static final class Grid extends Table<Node> {
    final int scale;

    Grid(int scale) {
      this.scale = scale;
    }

    @Nullable Node cell(double index) {
      return get(NUMBER, Double.doubleToLongBits(index));
    }
  }

  private final Branch branch;
  private final NavigableMap<Double, Node> from = new TreeMap<>();
  private final NavigableMap<Double, Node> upTo = new TreeMap<>();
  private Grid[] grids = {};

  Spans(Branch branch) {
    this.branch = branch;
  }

  /** The keys that a span is filed under. */
  static List<Key> keysOf(Span span) {
    double width = span.high() - span.low();
    if (!Double.isFinite(width)) {
      boolean from = Double.isFinite(span.low());
      return List.of(new Bound(from, from ? span.low() : span.high()));
    }
    int scale = Math.max(FINEST, Math.getExponent(width) + 1);
    Cell first = new Cell(scale, index(scale, span.low()));
    Cell last = new Cell(scale, index(scale, span.high()));
    return first.equals(last) ? List.of(first) : List.of(first, last);
  }

  private static double index(int scale, double number) {
    return Math.floor(Math.scalb(number, -scale)) + 0.0;
  }

  Node child(Key key) {
    if (key instanceof Bound bound) {
      return (bound.from ? from : upTo).computeIfAbsent(bound.at, at -> new Node(branch, key, 0));
    }
    Cell cell = (Cell) key;
    Grid grid = grid(cell.scale);
    Node child = grid.cell(cell.index);
    return child != null
        ? child
        : grid.add(new Node(branch, Table.NUMBER, Double.doubleToLongBits(cell.index)));
  }

  private Grid grid(int scale) {
    for (Grid grid : grids) {
      if (grid.scale == scale) {
        return grid;
      }
    }
    grids = Arrays.copyOf(grids, grids.length + 1);
    grids[grids.length - 1] = new Grid(scale);
    return grids[grids.length - 1];
  }

  /** False if the child is not one of these. */
  boolean remove(Node child) {
    if (child.key instanceof Bound bound) {
      return (bound.from ? from : upTo).remove(bound.at, child);
    }
    for (Grid grid : grids) {
      if (grid.get(child.key, child.bits) == child) {
        grid.remove(child);
        if (grid.isEmpty()) {
          grids = Stream.of(grids).filter(other -> !other.isEmpty()).toArray(Grid[]::new);
        }
        return true;
      }
    }
    return false;
  }

  boolean isEmpty() {
    return from.isEmpty() && upTo.isEmpty() && grids.length == 0;
  }

  void forEachHolding(double number, Consumer<Node> action) {
    if (!from.isEmpty()) {
      from.headMap(number, true).values().forEach(action);
    }
    if (!upTo.isEmpty()) {
      upTo.tailMap(number, true).values().forEach(action);
    }
    for (Grid grid : grids) {
      Node node = grid.cell(index(grid.scale, number));
      if (node != null) {
        action.accept(node);
      }
    }
  }

  void forEachLookUp(double number, ObjLongConsumer<Table<Node>> action) {
    for (Grid grid : grids) {
      action.accept(grid, Double.doubleToLongBits(index(grid.scale, number)));
    }
  }

  /** For a part with several versions, each of which may meet one bound. */
  void forEachWithTwoBounds(Consumer<Node> action) {
    for (Grid grid : grids) {
      grid.forEach(action);
    }
  }
}
