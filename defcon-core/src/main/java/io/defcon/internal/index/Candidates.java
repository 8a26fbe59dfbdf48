package io.defcon.internal.index;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The result of one search, in the order the subscriptions were made. Reused for the next. */
public final class Candidates {
  private static final Comparator<Indexed> BY_ORDER = Comparator.comparingLong(Indexed::order);
  private static final Indexed[] NONE = {};

  /** The first bucket found. If it stays the only one, its array is read in place. */
  private @Nullable Bucket first;

  private Indexed[] merged = new Indexed[16];
  private int mergedLength;
  private @Nullable Indexed[] items = NONE;
  private int length;

  /** The number of positions. */
  public int length() {
    return length;
  }

  /** The subscription at a position, or null for a hole. One may stand twice in a row. */
  public @Nullable Indexed get(int position) {
    return items[position];
  }

  /** Lets go of the subscriptions. */
  public void clear() {
    Arrays.fill(merged, 0, mergedLength, null);
    mergedLength = 0;
    first = null;
    items = NONE;
    length = 0;
  }

  void add(@Nullable Bucket bucket) {
    if (first == null) {
      first = bucket;
    } else if (bucket != null) {
      append(bucket);
    }
  }

  void finish() {
    if (first == null) {
      return;
    }
    if (mergedLength == 0) {
      items = first.items;
      length = first.length;
    } else {
      append(first);
      Arrays.sort(merged, 0, mergedLength, BY_ORDER);
      items = merged;
      length = mergedLength;
    }
  }

  private void append(Bucket bucket) {
    if (mergedLength + bucket.size > merged.length) {
      merged = Arrays.copyOf(merged, 2 * (mergedLength + bucket.size));
    }
    for (int i = 0; i < bucket.length; i++) {
      Indexed entry = bucket.items[i];
      if (entry != null) {
        merged[mergedLength++] = entry;
      }
    }
  }
}
