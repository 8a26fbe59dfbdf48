package io.defcon.internal.flow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Shows the tests of the index what it has found. */
public final class Groups {
  private Groups() {}

  /** The subscriptions, in the order made and each once. */
  public static List<Subscriber> flatten(Group found) {
    List<Subscriber> all = new ArrayList<>();
    if (found instanceof Merge several) {
      for (Merge rest = several; rest != null; rest = rest.others()) {
        all.addAll(Group.members(rest.group));
      }
    } else if (found != null) {
      all.addAll(Group.members(found));
    }
    return all.stream().distinct().sorted(Comparator.comparingLong(Subscriber::order)).toList();
  }
}
