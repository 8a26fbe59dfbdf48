package io.defcon.internal.flow;

import org.jspecify.annotations.Nullable;

/**
 * Several groups that one search has found, to be gone through in the order of their subscriptions.
 * It is a skew heap: each node is one group, and the place that has been reached in it.
 */
final class Merge extends Group {
  final Group group;

  /** No subscription that is still to have its turn in the group is older than this. */
  long order;

  private @Nullable Merge left;
  private @Nullable Merge right;

  private Merge(Group group) {
    this.group = group;
    this.order = group instanceof Row row ? row.orders[0] : ((Subscriber) group).order;
  }

  static Merge of(Group group) {
    return group instanceof Merge several ? several : new Merge(group);
  }

  /** Takes this one off the top of its heap, and gives the rest. */
  @Nullable Merge others() {
    Merge rest = left == null ? right : left.with(right);
    left = null;
    right = null;
    return rest;
  }

  /** Moves past an order. False if the row has nothing later. */
  boolean advance(Row row, long past) {
    int place = row.after(past);
    order = place < row.length ? row.orders[place] : 0;
    return place < row.length;
  }

  /** The heap of this one and another. */
  Merge with(@Nullable Merge heap) {
    if (heap == null) {
      return this;
    }
    Merge top = order <= heap.order ? this : heap;
    Merge other = order <= heap.order ? heap : this;
    for (Merge node = top; ; ) {
      Merge next = node.right;
      node.right = node.left;
      if (next == null) {
        node.left = other;
        return top;
      }
      boolean stays = next.order <= other.order;
      node.left = stays ? next : other;
      node = node.left;
      other = stays ? other : next;
    }
  }
}
