package io.defcon.internal.selector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a wide event, by the hashes of their names, so that a term looks at few of them. It
 * gives the answers that {@link Condition#test} gives, which still checks each part that it reads.
 *
 * @param <V> who is looking
 */
public final class PartsByName<V> {
  private static final int FEW_PARTS = 16;
  private static final int FEW_TERMS = 8;

  private final Selectable<V>[] all;
  private final Selectable<V>[] none;
  private final Selectable<V>[] @Nullable [] places;

  /** Takes an array that nobody writes again. */
  @SuppressWarnings("unchecked") // Only these parts are put in.
  public PartsByName(Selectable<V>[] parts) {
    all = parts;
    none = (Selectable<V>[]) new Selectable<?>[0];
    places = (Selectable<V>[][]) new Selectable<?>[2 * Integer.highestOneBit(parts.length | 1)][];
    int[] left = new int[places.length];
    for (Selectable<V> part : parts) {
      left[place(part.nameHash())]++;
    }
    for (Selectable<V> part : parts) {
      int place = place(part.nameHash());
      Selectable<V>[] there = places[place];
      if (there == null) {
        there = Arrays.copyOf(none, left[place]);
        places[place] = there;
      }
      there[there.length - left[place]--] = part;
    }
  }

  /** Whether sorting the parts costs less than going through them all for each term. */
  public static boolean pays(Selectable<?>[] parts, Condition condition) {
    return parts.length > FEW_PARTS && condition.terms() > FEW_TERMS;
  }

  /** Judges the parts that {@code viewer} can see. */
  public Truth test(Condition condition, V viewer) {
    if (condition instanceof Condition.Compare compare) {
      return compare.test(near(compare.path()), viewer); // A class is quicker to test for.
    } else if (condition instanceof Junction junction) {
      return test(junction, viewer);
    } else if (condition instanceof Condition.Not not) {
      return test(not.inner(), viewer).not();
    }
    return condition.test(
        condition instanceof Condition.OnPath term ? near(term.path()) : all, viewer);
  }

  private Truth test(Junction junction, V viewer) {
    Truth decisive = Truth.of(!junction.all);
    Truth result = Truth.of(junction.all);
    for (Condition member : junction.members) {
      Truth truth = test(member, viewer);
      if (truth == decisive) {
        return decisive;
      }
      result = truth == Truth.UNKNOWN ? truth : result;
    }
    return result;
  }

  /** All the parts that a path names, and perhaps others. */
  private Selectable<V>[] near(PartPath path) {
    Selectable<V>[] whole = at(path.hash());
    if (!path.isDotted()) {
      return whole;
    }
    for (Selectable<V> part : whole) {
      if (part.isNamed(path.whole(), path.hash())) {
        return all;
      }
    }
    return at(path.head().hashCode());
  }

  private Selectable<V>[] at(int hash) {
    Selectable<V>[] there = places[place(hash)];
    return there == null ? none : there;
  }

  private int place(int hash) {
    return (hash ^ (hash >>> 16)) & (places.length - 1);
  }
}
