package io.defcon.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.Freezable;
import io.defcon.FreezableList;
import io.defcon.FreezableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Collections are nested, taken apart and frozen in any order, beside a model that is a graph. */
class FreezingTest {
  private static final int COLLECTIONS = 8;

  private enum Kind {
    NEST,
    TAKE_OUT,
    FREEZE
  }

  private record Step(Kind kind, int outer, int inner) {}

  /** A list or a map, with what the model knows of it. */
  private static final class Node {
    final Freezable real;
    final List<Node> contents = new ArrayList<>();

    /** What it printed as when it was frozen, if it has been. */
    String frozenAs;

    Node(int number) {
      real = number % 2 == 0 ? new FreezableList<>() : new FreezableMap<>();
    }

    @SuppressWarnings("unchecked")
    void add(Node inner) {
      if (real instanceof List<?> list) {
        ((List<Object>) list).add(inner.real);
      } else {
        ((Map<Object, Object>) real).put(contents.size(), inner.real);
      }
      contents.add(inner);
    }

    void removeLast() {
      int last = contents.size() - 1;
      if (real instanceof List<?> list) {
        list.remove(last);
      } else {
        ((Map<?, ?>) real).remove(last);
      }
      contents.remove(last);
    }

    boolean reaches(Node other) {
      return this == other || contents.stream().anyMatch(inner -> inner.reaches(other));
    }
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<Integer> numbers = Arbitraries.integers().between(0, COLLECTIONS - 1);
    Arbitrary<Kind> kinds =
        Arbitraries.integers()
            .between(0, 9)
            .map(n -> n < 6 ? Kind.NEST : n < 9 ? Kind.TAKE_OUT : Kind.FREEZE);
    return Combinators.combine(kinds, numbers, numbers).as(Step::new).list().ofMaxSize(30);
  }

  @Property(seed = "1", tries = 1_000)
  void freezingReachesJustWhatIsContainedAndThatNeverChangesAgain(
      @ForAll("steps") List<Step> steps) {
    List<Node> nodes = IntStream.range(0, COLLECTIONS).mapToObj(Node::new).toList();
    for (Step step : steps) {
      Node outer = nodes.get(step.outer);
      Node inner = nodes.get(step.inner);
      if (step.kind == Kind.FREEZE) {
        outer.real.freeze();
        nodes.stream()
            .filter(node -> outer.reaches(node) && node.frozenAs == null)
            .forEach(node -> node.frozenAs = node.real.toString());
      } else if (step.kind == Kind.NEST) {
        assertOutcome(outer, inner.reaches(outer), () -> outer.add(inner));
      } else if (!outer.contents.isEmpty()) {
        assertOutcome(outer, false, outer::removeLast);
      }
      for (Node node : nodes) {
        assertThat(node.real.isFrozen()).isEqualTo(node.frozenAs != null);
        assertThat(node.frozenAs).isIn(null, node.real.toString());
      }
    }
  }

  private static void assertOutcome(Node outer, boolean makesCycle, Runnable change) {
    Throwable thrown = catchThrowable(change::run);
    assertThat(thrown == null ? null : thrown.getClass())
        .isEqualTo(
            outer.frozenAs != null
                ? UnsupportedOperationException.class
                : makesCycle ? IllegalArgumentException.class : null);
  }
}
