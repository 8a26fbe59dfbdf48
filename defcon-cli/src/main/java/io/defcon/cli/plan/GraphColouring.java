package io.defcon.cli.plan;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Colours a graph with the fewest colours, by branch and bound on DSATUR's order. A hard graph gets
 * the best that a fixed effort finds.
 */
final class GraphColouring {
  /** In visits to vertices: well under a second. */
  private static final long EFFORT = 100_000_000;

  private final List<BitSet> neighbours;
  private final int size;
  private final int[] degree;
  private final int[] colour;

  /** For each vertex, the colours that its neighbours have, and how many those are. */
  private final BitSet[] barred;

  private final int[] saturation;
  private final int leastConceivable;
  private int[] best;
  private int bestCount = Integer.MAX_VALUE;
  private long effortLeft = EFFORT;

  /** Takes each vertex's neighbours. */
  GraphColouring(List<BitSet> neighbours) {
    this.neighbours = neighbours;
    size = neighbours.size();
    degree = neighbours.stream().mapToInt(BitSet::cardinality).toArray();
    colour = new int[size];
    best = colour;
    Arrays.fill(colour, -1);
    barred = Stream.generate(BitSet::new).limit(size).toArray(BitSet[]::new);
    saturation = new int[size];
    leastConceivable = someClique();
    search(0, 0);
  }

  int colourOf(int vertex) {
    return best[vertex];
  }

  /** Whether fewer colours are certain not to do. */
  boolean isFewest() {
    return effortLeft > 0 || bestCount == leastConceivable;
  }

  /** The size of one that is found greedily. */
  private int someClique() {
    BitSet candidates = new BitSet();
    candidates.set(0, size);
    int members = 0;
    for (; !candidates.isEmpty(); members++) {
      candidates.and(
          neighbours.get(
              candidates.stream()
                  .boxed()
                  .max(Comparator.comparingInt(vertex -> degree[vertex]))
                  .orElseThrow()));
    }
    return members;
  }

  private void search(int coloured, int used) {
    if (coloured == size) {
      best = colour.clone();
      bestCount = used;
      return;
    }
    effortLeft -= size;
    int vertex = mostConstrained();
    for (int next = 0; next <= used && Math.max(used, next + 1) < bestCount && !isDone(); next++) {
      if (!barred[vertex].get(next)) {
        int chosen = next;
        int[] newlyBarred =
            neighbours.get(vertex).stream().filter(other -> !barred[other].get(chosen)).toArray();
        mark(vertex, chosen, newlyBarred, true);
        search(coloured + 1, Math.max(used, chosen + 1));
        mark(vertex, chosen, newlyBarred, false);
      }
    }
  }

  private boolean isDone() {
    return bestCount == leastConceivable || (effortLeft <= 0 && bestCount != Integer.MAX_VALUE);
  }

  private void mark(int vertex, int chosen, int[] others, boolean on) {
    colour[vertex] = on ? chosen : -1;
    for (int other : others) {
      barred[other].set(chosen, on);
      saturation[other] += on ? 1 : -1;
    }
  }

  private int mostConstrained() {
    int found = -1;
    for (int vertex = 0; vertex < size; vertex++) {
      if (colour[vertex] < 0
          && (found < 0
              || saturation[vertex] > saturation[found]
              || (saturation[vertex] == saturation[found] && degree[vertex] > degree[found]))) {
        found = vertex;
      }
    }
    return found;
  }
}
