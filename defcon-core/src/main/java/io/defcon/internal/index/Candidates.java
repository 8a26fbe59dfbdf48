package io.defcon.internal.index;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The result of one search, in the order the subscriptions were made. */
public final class Candidates {
  private static final Comparator<Indexed> BY_ORDER = Comparator.comparingLong(Indexed::order);
  private static final Indexed[] NONE = {};

  /** Set while the result is a lone subscription. */
  private @Nullable Indexed only;

  /** The first bucket's own array, until there is a second group. */
  private @Nullable Indexed[] items = NONE;

  private int length;
  private boolean merged;

  /** The number of positions. */
  public int length() {
    return length;
  }

  /** The subscription at a position, or null for a hole. One may stand twice in a row. */
  public @Nullable Indexed get(int position) {
    return only != null ? only : items[position];
  }

  void add(Group group) {
    if (length > 0) {
      merge(group);
    } else if (group instanceof Bucket bucket) {
      items = bucket.items;
      length = bucket.length;
    } else {
      only = (Indexed) group;
      length = 1;
    }
  }

  Candidates finish() {
    if (merged) {
      Arrays.sort(items, 0, length, BY_ORDER);
    }
    return this;
  }

  private void merge(Group group) {
    int needed = length + Group.size(group);
    if (!merged || needed > items.length) {
      @Nullable Indexed[] old = only != null ? new Indexed[] {only} : items;
      int oldLength = length;
      items = new Indexed[merged ? 2 * needed : needed + 2];
      only = null;
      length = 0;
      append(old, oldLength);
      merged = true;
    }
    if (group instanceof Bucket bucket) {
      append(bucket.items, bucket.length);
    } else {
      items[length++] = (Indexed) group;
    }
  }

  private void append(@Nullable Indexed[] entries, int count) {
    for (int i = 0; i < count; i++) {
      if (entries[i] != null) {
        items[length++] = entries[i];
      }
    }
  }
}
