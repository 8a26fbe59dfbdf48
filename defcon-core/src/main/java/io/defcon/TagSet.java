package io.defcon;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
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
    if (size() > TagTree.SMALL) {
      return new InOrder(tree);
    }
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

  /** Keeps its way down a large tree, and so need not start from the top for each tag. */
  private static final class InOrder implements Iterator<Tag> {
    /** The sets whose top tag and right side are still to come, the next one last. */
    private Object[] path = new Object[TagTree.SMALL];

    private int depth;

    InOrder(@Nullable Object set) {
      descend(set);
    }

    private void descend(@Nullable Object set) {
      for (Object rest = set; rest != null; rest = TagTree.left(rest)) {
        path = depth < path.length ? path : Arrays.copyOf(path, 2 * depth);
        path[depth++] = rest;
      }
    }

    @Override
    public boolean hasNext() {
      return depth > 0;
    }

    @Override
    public Tag next() {
      if (depth == 0) {
        throw new NoSuchElementException();
      }
      Object set = path[--depth];
      descend(TagTree.right(set));
      return TagTree.top(set);
    }
  }
}
