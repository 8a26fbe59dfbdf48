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
public abstract sealed class SubscriberGroup permits LabelledSubscriber, SubscriberRow, GroupMerge {
  SubscriberGroup() {}

  /** The group with a newer subscription. It may be the one passed in. */
  public static SubscriberGroup with(@Nullable SubscriberGroup group, LabelledSubscriber newer) {
    if (group == null) {
      return newer;
    }
    SubscriberRow row =
        group instanceof LabelledSubscriber first
            ? new SubscriberRow(first)
            : (SubscriberRow) group;
    row.add(newer);
    return row;
  }

  /** The group without one of its subscriptions, or null if that was the last. */
  public static @Nullable SubscriberGroup without(
      @Nullable SubscriberGroup group, LabelledSubscriber member) {
    return group instanceof SubscriberRow row && row.remove(member) > 0 ? row : null;
  }

  /**
   * For one search: both groups. A subscription may be in each. Neither may be used again if it is
   * itself a union.
   */
  public static @Nullable SubscriberGroup union(
      @Nullable SubscriberGroup a, @Nullable SubscriberGroup b) {
    return a == null ? b : b == null ? a : GroupMerge.of(a).with(GroupMerge.of(b));
  }

  /** How many subscriptions it has. */
  public static int size(@Nullable SubscriberGroup group) {
    return group instanceof SubscriberRow row ? row.size : group == null ? 0 : 1;
  }

  /** The subscription that was added last, unless it has been removed. */
  public static @Nullable LabelledSubscriber newest(@Nullable SubscriberGroup group) {
    return group instanceof SubscriberRow row
        ? row.subscribers[row.length - 1]
        : (LabelledSubscriber) group;
  }

  /** Whether a search has found a subscription that passes a test. The group is used up. */
  public static boolean anyMatch(SubscriberGroup found, Predicate<LabelledSubscriber> test) {
    for (GroupMerge rest = GroupMerge.of(found); rest != null; rest = rest.others()) {
      if (members(rest.group).stream().anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /** Its subscriptions. */
  public static List<LabelledSubscriber> members(SubscriberGroup group) {
    return group instanceof SubscriberRow row
        ? Arrays.stream(row.subscribers).filter(Objects::nonNull).toList()
        : List.of((LabelledSubscriber) group);
  }
}
