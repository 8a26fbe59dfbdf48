package io.defcon;

import java.util.Arrays;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Immutable sets of tags. A set is null if it is empty, the tag itself if it has one, and otherwise
 * a node of this treap. So the usual label is compared by pointers, and reads no other object.
 *
 * <p>Keys and priorities both come from the tags' random ids, so a set's shape depends on its
 * members alone and shows nothing of its history. Adding or removing a tag copies one path. An
 * operation that changes nothing returns its argument.
 */
@SuppressWarnings("ReferenceEquality") // A tag equals only itself.
final class TagTree {
  /** Up to this size, looking each tag up is cheaper than splitting the tree. */
  static final int SMALL = 8;

  private final Tag tag;
  private final @Nullable Object left;
  private final @Nullable Object right;
  private final int size;
  private final int hash;

  private TagTree(Tag tag, @Nullable Object left, @Nullable Object right, int size, int hash) {
    this.tag = tag;
    this.left = left;
    this.right = right;
    this.size = size;
    this.hash = hash;
  }

  static int size(@Nullable Object set) {
    return set == null ? 0 : set instanceof TagTree tree ? tree.size : 1;
  }

  static int hash(@Nullable Object set) {
    return set == null ? 0 : set instanceof TagTree tree ? tree.hash : ((Tag) set).hashCode();
  }

  static boolean contains(@Nullable Object set, Tag tag) {
    Object rest = set;
    while (rest instanceof TagTree tree && tree.tag != tag) {
      rest = tag.isBefore(tree.tag) ? tree.left : tree.right;
    }
    return rest == tag || rest instanceof TagTree;
  }

  static Tag get(@Nullable Object set, int rank) {
    if (set == null) {
      throw new NoSuchElementException();
    }
    int before = size(left(set));
    if (rank == before) {
      return top(set);
    }
    return rank < before ? get(left(set), rank) : get(right(set), rank - before - 1);
  }

  static boolean subset(@Nullable Object a, @Nullable Object b) {
    return a == null || a == b || (b instanceof TagTree tree && tree.holdsAll(a));
  }

  private boolean holdsAll(Object set) {
    if (!(set instanceof TagTree other)) {
      return contains(this, (Tag) set);
    } else if (other.size > size) {
      return false;
    } else if (other.tag == tag) {
      return subset(other.left, left) && subset(other.right, right);
    } else if (other.size <= SMALL) {
      return contains(this, other.tag) && subset(other.left, this) && subset(other.right, this);
    }
    return subset(below(other, tag), left) && subset(above(other, tag), right);
  }

  /** The set of these tags, with one node made for each. */
  static @Nullable Object of(Tag[] unsorted) {
    Tag[] tags = sorted(unsorted);
    // The right edge of the tree so far, from the top: its tags, and what is left of each.
    @Nullable Object[] lefts = new Object[tags.length];
    int edge = 0;
    for (Tag tag : tags) {
      if (edge == 0 || tag != tags[edge - 1]) {
        Object lower = null;
        for (; edge > 0 && outranks(tag, tags[edge - 1]); edge--) {
          lower = with(tags[edge - 1], lefts[edge - 1], lower);
        }
        lefts[edge] = lower;
        tags[edge++] = tag;
      }
    }
    Object set = null;
    for (; edge > 0; edge--) {
      set = with(tags[edge - 1], lefts[edge - 1], set);
    }
    return set;
  }

  /** Ids are random, so dealing the tags out by their first bits leaves little to compare. */
  private static Tag[] sorted(Tag[] tags) {
    int shift = Long.numberOfLeadingZeros(tags.length | 1);
    int[] ends = new int[(1 << (Long.SIZE - shift)) + 1];
    for (Tag tag : tags) {
      ends[bucket(tag, shift) + 1]++;
    }
    for (int i = 1; i < ends.length; i++) {
      ends[i] += ends[i - 1];
    }
    Tag[] sorted = new Tag[tags.length];
    for (Tag tag : tags) {
      sorted[ends[bucket(tag, shift)]++] = tag;
    }
    int start = 0;
    for (int end : ends) {
      if (end - start > 1) {
        Arrays.sort(sorted, start, end, (a, b) -> a == b ? 0 : a.isBefore(b) ? -1 : 1);
      }
      start = end;
    }
    return sorted;
  }

  private static int bucket(Tag tag, int shift) {
    return (int) ((tag.shown ^ Long.MIN_VALUE) >>> shift);
  }

  static Object add(@Nullable Object set, Tag tag) {
    if (set instanceof TagTree tree) {
      return tree.plus(tag);
    }
    return set == null || set == tag ? tag : pair((Tag) set, tag);
  }

  private static TagTree pair(Tag a, Tag b) {
    Tag top = outranks(a, b) ? a : b;
    Tag other = top == a ? b : a;
    boolean lower = other.isBefore(top);
    Tag left = lower ? other : null;
    Tag right = lower ? null : other;
    int hash = a.hashCode() + b.hashCode();
    return new TagTree(top, left, right, 2, hash);
  }

  private Object plus(Tag more) {
    if (more == tag) {
      return this;
    } else if (outranks(more, tag)) {
      return with(more, below(this, more), above(this, more));
    }
    return more.isBefore(tag)
        ? with(this, add(left, more), right)
        : with(this, left, add(right, more));
  }

  static @Nullable Object remove(@Nullable Object set, Tag tag) {
    if (set == null) {
      return null;
    } else if (tag == top(set)) {
      return concat(left(set), right(set));
    }
    return tag.isBefore(top(set))
        ? with(set, remove(left(set), tag), right(set))
        : with(set, left(set), remove(right(set), tag));
  }

  static @Nullable Object union(@Nullable Object a, @Nullable Object b) {
    if (a == null || a == b) {
      return b;
    } else if (b == null) {
      return a;
    } else if (outranks(top(b), top(a))) {
      return union(b, a);
    }
    return with(a, union(left(a), below(b, top(a))), union(right(a), above(b, top(a))));
  }

  static @Nullable Object intersection(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return null;
    } else if (a == b) {
      return a;
    }
    Object low = intersection(left(a), below(b, top(a)));
    Object high = intersection(right(a), above(b, top(a)));
    return contains(b, top(a)) ? with(a, low, high) : concat(low, high);
  }

  static @Nullable Object difference(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a;
    }
    Object low = difference(left(a), below(b, top(a)));
    Object high = difference(right(a), above(b, top(a)));
    return contains(b, top(a)) ? concat(low, high) : with(a, low, high);
  }

  private static @Nullable Object below(@Nullable Object set, Tag bound) {
    if (set == null) {
      return null;
    } else if (top(set) == bound) {
      return left(set);
    }
    return top(set).isBefore(bound)
        ? with(set, left(set), below(right(set), bound))
        : below(left(set), bound);
  }

  private static @Nullable Object above(@Nullable Object set, Tag bound) {
    if (set == null) {
      return null;
    } else if (top(set) == bound) {
      return right(set);
    }
    return bound.isBefore(top(set))
        ? with(set, above(left(set), bound), right(set))
        : above(right(set), bound);
  }

  private static @Nullable Object concat(@Nullable Object low, @Nullable Object high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    return outranks(top(low), top(high))
        ? with(low, left(low), concat(right(low), high))
        : with(high, concat(low, left(high)), right(high));
  }

  private static boolean outranks(Tag a, Tag b) {
    return a.hidden != b.hidden ? a.hidden > b.hidden : b.isBefore(a);
  }

  /** The set with the same tag on top, and these two beneath. */
  private static Object with(Object set, @Nullable Object left, @Nullable Object right) {
    if (left == left(set) && right == right(set)) {
      return set;
    }
    Tag top = top(set);
    int size = 1 + size(left) + size(right);
    int hash = top.hashCode() + hash(left) + hash(right);
    return size == 1 ? top : new TagTree(top, left, right, size, hash);
  }

  static Tag top(Object set) {
    return set instanceof TagTree tree ? tree.tag : (Tag) set;
  }

  static @Nullable Object left(Object set) {
    return set instanceof TagTree tree ? tree.left : null;
  }

  static @Nullable Object right(Object set) {
    return set instanceof TagTree tree ? tree.right : null;
  }
}
