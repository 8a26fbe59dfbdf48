package io.defcon.internal.flow;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One or more subscriptions, in the order made. A lone subscription is its own group, which saves
 * memory, and saves a search two steps through it.
 */
public abstract sealed class Group permits Subscriber, Row, Merge {
  Group() {}

  /** The group with a newer subscription. It may be the one passed in. */
  public static Group with(@Nullable Group group, Subscriber newer) {
    if (group == null) {
      return newer;
    }
    Row row = group instanceof Subscriber first ? new Row(first) : (Row) group;
    row.add(newer);
    return row;
  }

  /** The group without one of its subscriptions, or null if that was the last. */
  public static @Nullable Group without(@Nullable Group group, Subscriber member) {
    return group instanceof Row row && row.remove(member) > 0 ? row : null;
  }

  /**
   * For one search: both groups. A subscription may be in each. Neither may be used again if it is
   * itself a union.
   */
  public static @Nullable Group union(@Nullable Group a, @Nullable Group b) {
    return a == null ? b : b == null ? a : Merge.of(a).with(Merge.of(b));
  }

  /** How many subscriptions it has. */
  public static int size(@Nullable Group group) {
    return group instanceof Row row ? row.size : group == null ? 0 : 1;
  }

  /** The subscription that was added last, unless it has been removed. */
  public static @Nullable Subscriber newest(@Nullable Group group) {
    return group instanceof Row row ? row.subscribers[row.length - 1] : (Subscriber) group;
  }

  /** Whether a search has found a subscription that passes a test. The group is used up. */
  public static boolean anyMatch(Group found, Predicate<Subscriber> test) {
    for (Merge rest = Merge.of(found); rest != null; rest = rest.others()) {
      if (members(rest.group).stream().anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /** Its subscriptions. */
  public static List<Subscriber> members(Group group) {
    return group instanceof Row row
        ? Arrays.stream(row.subscribers).filter(Objects::nonNull).toList()
        : List.of((Subscriber) group);
  }
}
