package io.defcon.internal.index;

import io.defcon.internal.filter.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the children of one branch whose {@link Span} may hold a number.
 *
 * <p>Spans that have a number in common share one child, up to a few hundred: it is quicker to go
 * through their bounds in its row than to merge a child for each. One that holds all the others
 * wastes no step there, and joins them however many they are.
 *
 * <p>Of the rest, a span with one bound is a key of its own, kept in order. One with two is filed
 * under the one or two <em>cells</em> that it touches, in the finest grid whose cells are wider
 * than it. A search looks at one cell of each grid in use, however many spans there are.
 */
@SuppressWarnings("ReferenceEquality") // A node is in one place.
final class SpanIndex {
  private static final int FINEST = -60;
  private static final int MAX_OVERLAPPING = 512;

  /** Where a span is filed. */
  private sealed interface Key {}

  /** The numbers from a bound upward, or else up to it. */
  private record Edge(boolean from, double at) implements Key {}

  /** The numbers from {@code index} up to {@code index + 1}, times two to the {@code scale}. */
  private record Cell(int scale, double index) implements Key {}

  /** The cells of one width. */
  private static final class Grid extends ChainedTable<IndexNode> {
    final int scale;

    Grid(int scale) {
      this.scale = scale;
    }

    @Nullable IndexNode cell(double index) {
      return get(NUMBER, Double.doubleToLongBits(index));
    }
  }

  private final IndexBranch branch;
  private final NavigableMap<Double, IndexNode> from = new TreeMap<>();
  private final NavigableMap<Double, IndexNode> upTo = new TreeMap<>();
  private Grid[] grids = {};

  private @Nullable IndexNode overlapping;

  /** What is in all the spans that were put there, and what holds them all. */
  private Span common = new Span(0, 0);

  private Span hull = common;

  SpanIndex(IndexBranch branch) {
    this.branch = branch;
  }

  /**
   * The children that a span is filed under, if it is the {@code last} step of its route or not.
   */
  List<IndexNode> children(Span span, boolean last) {
    if (last && overlapping == null) {
      overlapping = new IndexNode(branch, this, 0);
      common = span;
      hull = span;
    }
    if (!last
        || overlapping == null
        || common.intersection(span).isEmpty()
        || (overlapping.size() >= MAX_OVERLAPPING && !span.equals(hull))) {
      return keysOf(span).stream().map(this::child).toList();
    }
    common = common.intersection(span);
    hull = hull.hull(span);
    return List.of(overlapping);
  }

  private static List<Key> keysOf(Span span) {
    double width = span.high() - span.low();
    if (!Double.isFinite(width)) {
      boolean from = Double.isFinite(span.low());
      return List.of(new Edge(from, from ? span.low() : span.high()));
    }
    int scale = Math.max(FINEST, Math.getExponent(width) + 1);
    Cell first = new Cell(scale, index(scale, span.low()));
    Cell last = new Cell(scale, index(scale, span.high()));
    return first.equals(last) ? List.of(first) : List.of(first, last);
  }

  private static double index(int scale, double number) {
    return Math.floor(Math.scalb(number, -scale)) + 0.0;
  }

  private IndexNode child(Key key) {
    if (key instanceof Edge bound) {
      return (bound.from ? from : upTo)
          .computeIfAbsent(bound.at, at -> new IndexNode(branch, key, 0));
    }
    Cell cell = (Cell) key;
    Grid grid = grid(cell.scale);
    IndexNode child = grid.cell(cell.index);
    return child != null
        ? child
        : grid.add(new IndexNode(branch, ChainedTable.NUMBER, Double.doubleToLongBits(cell.index)));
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
  boolean remove(IndexNode child) {
    if (child == overlapping) {
      overlapping = null;
      return true;
    } else if (child.key instanceof Edge bound) {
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
    return overlapping == null && !hasOthers();
  }

  /** The child of the spans that overlap, if one of them may hold a number. */
  @Nullable IndexNode overlapping(double number) {
    return number >= hull.low() && number <= hull.high() ? overlapping : null;
  }

  /** Whether there are any for {@link #holding}. */
  boolean hasOthers() {
    return !from.isEmpty() || !upTo.isEmpty() || grids.length > 0;
  }

  /** The other children whose spans may hold a number. */
  List<IndexNode> holding(double number) {
    List<IndexNode> nodes = new ArrayList<>(grids.length);
    if (!from.isEmpty()) {
      nodes.addAll(from.headMap(number, true).values());
    }
    if (!upTo.isEmpty()) {
      nodes.addAll(upTo.tailMap(number, true).values());
    }
    for (Grid grid : grids) {
      IndexNode node = grid.cell(index(grid.scale, number));
      if (node != null) {
        nodes.add(node);
      }
    }
    return nodes;
  }

  void forEach(Consumer<IndexNode> action) {
    from.values().forEach(action);
    upTo.values().forEach(action);
    withTwoBounds().forEach(action);
  }

  /** For a part with several versions, each of which may meet one bound. */
  List<IndexNode> withTwoBounds() {
    List<IndexNode> nodes = new ArrayList<>();
    if (overlapping != null) {
      nodes.add(overlapping);
    }
    for (Grid grid : grids) {
      grid.forEach(nodes::add);
    }
    return nodes;
  }
}
