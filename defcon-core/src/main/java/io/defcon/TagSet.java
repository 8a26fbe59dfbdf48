package io.defcon;

import java.util.AbstractSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A read-only {@link Set} over a {@link TagTree}. */
final class TagSet extends AbstractSet<Tag> {
  final @Nullable Object tree;

  TagSet(@Nullable Object tree) {
    this.tree = tree;
  }

  @Override
  public int size() {
    return TagTree.size(tree);
  }

  @Override
  public boolean isEmpty() {
    return tree == null;
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return element instanceof Tag tag && TagTree.contains(tree, tag);
  }

  @Override
  public Iterator<Tag> iterator() {
    return new Iterator<>() {
      private int rank;

      @Override
      public boolean hasNext() {
        return rank < size();
      }

      @Override
      public Tag next() {
        return TagTree.get(tree, rank++);
      }
    };
  }
}
