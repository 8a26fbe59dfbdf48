package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.queue.MemberList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of {@code retain}. Each worker keeps its own copy of the events. Thread-safe. */
final class RetentionRule implements Subscription {
  final Condition filter;
  final String keyName;
  final Set<Tag> endorsers;
  private final List<Retention.Keeper> keepers = new ArrayList<>();
  private final MemberList<RetentionRule>.Membership membership;
  private boolean cancelled;

  RetentionRule(Condition filter, String keyName, Label endorsed, MemberList<RetentionRule> all) {
    this.filter = filter;
    this.keyName = keyName;
    this.endorsers = endorsed.integrity();
    this.membership = all.add(this);
  }

  /** Has a worker keep the events that it gets from now on. Null if the rule has been cancelled. */
  synchronized Retention.@Nullable Keeper openOn(Worker worker) {
    if (cancelled) {
      return null;
    }
    keepers.add(worker.retention.open(this));
    return keepers.get(keepers.size() - 1);
  }

  synchronized void forget(Retention.Keeper keeper) {
    keepers.remove(keeper);
  }

  /**
   * On the first worker. Gives a new one that has not begun what has been kept, except what waits
   * for it.
   */
  synchronized void copyTo(Worker added, Set<LabelledPart[]> waiting) {
    keepers.stream()
        .filter(keeper -> keeper.isOn(added))
        .forEach(keeper -> keeper.copy(keepers.get(0), waiting));
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    membership.leave();
    keepers.forEach(Receiver::cancel);
    keepers.clear();
  }
}
