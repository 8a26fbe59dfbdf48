package io.defcon;

import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of tags, as a treap; null is the empty set.
 *
 * <p>Keys and priorities both come from the tags' random ids, so a set's shape depends on its
 * members alone and shows nothing of its history. Adding or removing a tag copies one path. An
 * operation that changes nothing returns its argument, so most checks end at a pointer comparison.
 */
@SuppressWarnings("ReferenceEquality") // A tag equals only itself.
final class TagTree {
  /** Up to this size, looking each tag up is cheaper than splitting the tree. */
  private static final int SMALL = 8;

  private final Tag tag;
  private final @Nullable TagTree left;
  private final @Nullable TagTree right;
  private final int size;
  private final int hash;

  TagTree(Tag tag, @Nullable TagTree left, @Nullable TagTree right) {
    this.tag = tag;
    this.left = left;
    this.right = right;
    this.size = 1 + size(left) + size(right);
    this.hash = tag.hashCode() + hash(left) + hash(right);
  }

  static int size(@Nullable TagTree set) {
    return set == null ? 0 : set.size;
  }

  static int hash(@Nullable TagTree set) {
    return set == null ? 0 : set.hash;
  }

  static boolean contains(@Nullable TagTree set, Tag tag) {
    TagTree node = set;
    while (node != null && node.tag != tag) {
      node = tag.compare(node.tag) < 0 ? node.left : node.right;
    }
    return node != null;
  }

  static Tag get(@Nullable TagTree set, int rank) {
    TagTree node = set;
    int rest = rank;
    while (node != null) {
      int before = size(node.left);
      if (rest == before) {
        return node.tag;
      } else if (rest < before) {
        node = node.left;
      } else {
        rest -= before + 1;
        node = node.right;
      }
    }
    throw new NoSuchElementException();
  }

  static boolean subset(@Nullable TagTree a, @Nullable TagTree b) {
    if (a == null || a == b) {
      return true;
    }
    if (b == null || a.size > b.size) {
      return false;
    }
    return a.size == 1 ? contains(b, a.tag) : a.within(b);
  }

  private boolean within(TagTree b) {
    if (tag == b.tag) {
      return subset(left, b.left) && subset(right, b.right);
    }
    if (size <= SMALL) {
      return contains(b, tag) && subset(left, b) && subset(right, b);
    }
    return subset(below(this, b.tag), b.left) && subset(above(this, b.tag), b.right);
  }

  static TagTree add(@Nullable TagTree set, Tag tag) {
    if (set == null || outranks(tag, set.tag)) {
      return tag.alone.with(below(set, tag), above(set, tag));
    }
    if (tag == set.tag) {
      return set;
    }
    return tag.compare(set.tag) < 0
        ? set.with(add(set.left, tag), set.right)
        : set.with(set.left, add(set.right, tag));
  }

  static @Nullable TagTree remove(@Nullable TagTree set, Tag tag) {
    if (set == null) {
      return null;
    }
    if (tag == set.tag) {
      return concat(set.left, set.right);
    }
    return tag.compare(set.tag) < 0
        ? set.with(remove(set.left, tag), set.right)
        : set.with(set.left, remove(set.right, tag));
  }

  static @Nullable TagTree union(@Nullable TagTree a, @Nullable TagTree b) {
    if (a == null || a == b) {
      return b;
    }
    if (b == null) {
      return a;
    }
    if (outranks(b.tag, a.tag)) {
      return union(b, a);
    }
    return a.with(union(a.left, below(b, a.tag)), union(a.right, above(b, a.tag)));
  }

  static @Nullable TagTree intersection(@Nullable TagTree a, @Nullable TagTree b) {
    if (a == null || b == null) {
      return null;
    }
    if (a == b) {
      return a;
    }
    TagTree left = intersection(a.left, below(b, a.tag));
    TagTree right = intersection(a.right, above(b, a.tag));
    return contains(b, a.tag) ? a.with(left, right) : concat(left, right);
  }

  private static @Nullable TagTree below(@Nullable TagTree set, Tag bound) {
    if (set == null) {
      return null;
    }
    if (set.tag == bound) {
      return set.left;
    }
    return set.tag.compare(bound) < 0
        ? set.with(set.left, below(set.right, bound))
        : below(set.left, bound);
  }

  private static @Nullable TagTree above(@Nullable TagTree set, Tag bound) {
    if (set == null) {
      return null;
    }
    if (set.tag == bound) {
      return set.right;
    }
    return set.tag.compare(bound) > 0
        ? set.with(above(set.left, bound), set.right)
        : above(set.right, bound);
  }

  private static @Nullable TagTree concat(@Nullable TagTree low, @Nullable TagTree high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    return outranks(low.tag, high.tag)
        ? low.with(low.left, concat(low.right, high))
        : high.with(concat(low, high.left), high.right);
  }

  private static boolean outranks(Tag a, Tag b) {
    return a.hidden != b.hidden ? a.hidden > b.hidden : a.compare(b) > 0;
  }

  private TagTree with(@Nullable TagTree newLeft, @Nullable TagTree newRight) {
    if (newLeft == left && newRight == right) {
      return this;
    }
    return newLeft == null && newRight == null ? tag.alone : new TagTree(tag, newLeft, newRight);
  }
}
