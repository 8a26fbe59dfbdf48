package io.defcon.internal.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One or more subscriptions, in the order made. A lone subscription is its own group, which saves a
 * search two steps through memory.
 */
abstract sealed class Group permits Indexed, Bucket {
  /** The group with a newer subscription. It may be the one passed in. */
  static Group with(@Nullable Group group, Indexed entry) {
    if (group == null) {
      return entry;
    }
    Bucket bucket = group instanceof Indexed first ? new Bucket(first) : (Bucket) group;
    bucket.add(entry);
    return bucket;
  }

  /** The group without one of its subscriptions, or null if that was the last. */
  static @Nullable Group without(@Nullable Group group, Indexed entry) {
    return group instanceof Bucket bucket && bucket.remove(entry) > 0 ? bucket : null;
  }

  static int size(Group group) {
    return group instanceof Bucket bucket ? bucket.size : 1;
  }

  /** The subscription that was added last, unless it has been removed. */
  static @Nullable Indexed newest(@Nullable Group group) {
    return group instanceof Bucket bucket ? bucket.items[bucket.length - 1] : (Indexed) group;
  }

  /** Adds the group's subscriptions to a list, unless there are many. */
  static void addFew(Group group, List<Indexed> list) {
    if (group instanceof Indexed entry) {
      list.add(entry);
    } else if (size(group) <= Node.FEW) {
      ((Bucket) group).forEach(list::add);
    }
  }
}
