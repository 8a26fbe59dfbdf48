package io.defcon.internal.index;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Subscriptions in the order made. Removal leaves a hole and growth makes a new array, so a
 * dispatch can go on reading the array that it began with.
 */
final class Bucket extends Group {
  @Nullable Indexed[] items = new Indexed[2];
  private long[] orders = new long[2];

  /** How much of {@link #items} is in use, holes included. */
  int length;

  int size;

  Bucket(Indexed first) {
    add(first);
  }

  void add(Indexed entry) {
    if (length == items.length) {
      rebuild(2 * size + 1);
    }
    items[length] = entry;
    orders[length++] = entry.order;
    size++;
  }

  /** Returns how many are left. */
  int remove(Indexed entry) {
    items[Arrays.binarySearch(orders, 0, length, entry.order)] = null;
    size--;
    if (size > 0 && size < length / 2) {
      rebuild(size);
    }
    return size;
  }

  void forEach(Consumer<Indexed> action) {
    for (int i = 0; i < length; i++) {
      Indexed entry = items[i];
      if (entry != null) {
        action.accept(entry);
      }
    }
  }

  private void rebuild(int capacity) {
    @Nullable Indexed[] old = items;
    int oldLength = length;
    items = new Indexed[capacity];
    orders = new long[capacity];
    length = 0;
    for (int i = 0; i < oldLength; i++) {
      Indexed entry = old[i];
      if (entry != null) {
        items[length] = entry;
        orders[length++] = entry.order;
      }
    }
  }
}
