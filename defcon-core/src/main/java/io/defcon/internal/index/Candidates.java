package io.defcon.internal.index;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The result of one search, in the order the subscriptions were made. */
public final class Candidates {
  private static final Comparator<Indexed> BY_ORDER = Comparator.comparingLong(Indexed::order);
  private static final Indexed[] NONE = {};

  /** The first bucket's own array, until there is a second. */
  private @Nullable Indexed[] items = NONE;

  private int length;
  private boolean merged;

  /** The number of positions. */
  public int length() {
    return length;
  }

  /** The subscription at a position, or null for a hole. One may stand twice in a row. */
  public @Nullable Indexed get(int position) {
    return items[position];
  }

  void add(@Nullable Bucket bucket) {
    if (bucket != null && length == 0) {
      items = bucket.items;
      length = bucket.length;
    } else if (bucket != null) {
      if (!merged || length + bucket.size > items.length) {
        @Nullable Indexed[] old = items;
        int oldLength = length;
        items = new Indexed[(merged ? 2 : 1) * (length + bucket.size) + 1];
        length = 0;
        append(old, oldLength);
        merged = true;
      }
      append(bucket.items, bucket.length);
    }
  }

  Candidates finish() {
    if (merged) {
      Arrays.sort(items, 0, length, BY_ORDER);
    }
    return this;
  }

  private void append(@Nullable Indexed[] entries, int count) {
    for (int i = 0; i < count; i++) {
      if (entries[i] != null) {
        items[length++] = entries[i];
      }
    }
  }
}
