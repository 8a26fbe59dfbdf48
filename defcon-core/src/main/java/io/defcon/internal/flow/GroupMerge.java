package io.defcon.internal.flow;

import org.jspecify.annotations.Nullable;

/**
 * Several groups that one search has found, to be gone through in the order of their subscriptions.
 * It is a skew heap: each node is one group, and the place that has been reached in it.
 */
final class GroupMerge extends SubscriberGroup {
  final SubscriberGroup group;

  /** No subscription that is still to have its turn in the group is older than this. */
  long order;

  private @Nullable GroupMerge left;
  private @Nullable GroupMerge right;

  private GroupMerge(SubscriberGroup group) {
    this.group = group;
    this.order =
        group instanceof SubscriberRow row ? row.orders[0] : ((LabelledSubscriber) group).order;
  }

  static GroupMerge of(SubscriberGroup group) {
    return group instanceof GroupMerge several ? several : new GroupMerge(group);
  }

  /** Takes this one off the top of its heap, and gives the rest. */
  @Nullable GroupMerge others() {
    GroupMerge rest = left == null ? right : left.with(right);
    left = null;
    right = null;
    return rest;
  }

  /** Moves past an order. False if the row has nothing later. */
  boolean advance(SubscriberRow row, long past) {
    int place = row.after(past);
    order = place < row.length ? row.orders[place] : 0;
    return place < row.length;
  }

  /** The heap of this one and another. */
  GroupMerge with(@Nullable GroupMerge heap) {
    if (heap == null) {
      return this;
    }
    GroupMerge top = order <= heap.order ? this : heap;
    GroupMerge other = order <= heap.order ? heap : this;
    for (GroupMerge node = top; ; ) {
      GroupMerge next = node.right;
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
