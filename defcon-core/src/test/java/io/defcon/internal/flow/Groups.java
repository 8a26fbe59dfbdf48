package io.defcon.internal.flow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Shows the tests of the index what it has found. */
public final class Groups {
  private Groups() {}

  /** The subscriptions, in the order made and each once. */
  public static List<LabelledSubscriber> flatten(SubscriberGroup found) {
    List<LabelledSubscriber> all = new ArrayList<>();
    if (found instanceof GroupMerge several) {
      for (GroupMerge rest = several; rest != null; rest = rest.others()) {
        all.addAll(SubscriberGroup.members(rest.group));
      }
    } else if (found != null) {
      all.addAll(SubscriberGroup.members(found));
    }
    return all.stream()
        .distinct()
        .sorted(Comparator.comparingLong(LabelledSubscriber::order))
        .toList();
  }
}
