package io.defcon.internal.apidata;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * An immutable list with more at its end. The two are joined only when it is read, so that a spec
 * that is given thousands of grants one by one does not copy them all each time. Thread-safe.
 *
 * @param <T> its elements
 */
public final class GrowingList<T> extends AbstractList<T> {
  /** Up to this size, copying is cheaper. */
  static final int SMALL = 16;

  private record Halves<T>(List<T> first, List<T> second) {}

  private final int size;

  /** The second is empty once they have been joined. */
  private volatile Halves<T> halves;

  private GrowingList(List<T> first, List<T> second) {
    size = first.size() + second.size();
    halves = new Halves<>(first, second);
  }

  /** One list and then another. Neither may change. */
  public static <T> List<T> of(List<T> first, List<T> second) {
    if (second.isEmpty()) {
      return first;
    }
    return first.size() < SMALL
        ? Stream.concat(first.stream(), second.stream()).toList()
        : new GrowingList<>(first, second);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public T get(int index) {
    Halves<T> known = halves;
    return (known.second.isEmpty() ? known.first : join()).get(index);
  }

  private List<T> join() {
    Deque<List<T>> pieces = new ArrayDeque<>();
    List<T> rest = this;
    while (rest instanceof GrowingList<T> longer) {
      Halves<T> known = longer.halves;
      pieces.push(known.second);
      rest = known.first;
    }
    pieces.push(rest);
    List<T> all = pieces.stream().flatMap(List::stream).toList();
    halves = new Halves<>(all, List.of());
    return all;
  }
}
