package io.defcon.cli.flows;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Things that each stand for a set of names, filed so that those within a larger set are found
 * without trying them all.
 *
 * @param <T> the things
 */
final class SubsetIndex<T> {
  private final List<T> nameless = new ArrayList<>(0);
  private final Map<String, List<T>> byName = new HashMap<>();

  /**
   * Files it under whichever of these has the fewest. They are some of its names, if it has any.
   */
  void add(T thing, Collection<String> names) {
    String rarest = null;
    for (String name : names) {
      rarest = rarest == null || under(name).size() < under(rarest).size() ? name : rarest;
    }
    (rarest == null ? nameless : byName.computeIfAbsent(rarest, any -> new ArrayList<>(1)))
        .add(thing);
  }

  /** Those that are filed under this name. */
  List<T> under(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /** Whether one passes a test, which only those can that have no names but these. */
  boolean anyMatch(List<Set<String>> names, Predicate<T> test) {
    if (anyOf(nameless, test)) {
      return true;
    }
    for (Set<String> some : names) {
      for (String name : some.size() <= byName.size() ? some : byName.keySet()) {
        if (some.contains(name) && anyOf(under(name), test)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean anyOf(List<T> things, Predicate<T> test) {
    for (T thing : things) {
      if (test.test(thing)) {
        return true;
      }
    }
    return false;
  }
}
