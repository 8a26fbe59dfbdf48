package io.defcon.internal.catchup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Mailbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queue of an {@link EventHold}. What is <em>owed</em> is a backlog like any other, for which
 * its feeders wait. What is <em>spare</em> makes nobody wait, and ends when it would take half of
 * another backlog. Used on the tenant's worker.
 */
final class HeldEvents {
  /** A state, and the spare backlog that it counts in, if it is not owed. */
  private record Held(EventParts state, @Nullable Backlog spare, Backlog.Weight weight) {}

  private final Tenant tenant;
  private final Deque<Held> queue = new ArrayDeque<>();
  private final Throttle throttle;

  /** It has an entry for each event that is owed, so that the runtime is not idle meanwhile. */
  private final Mailbox<EventParts> owed;

  private final Mailbox<EventParts>.Share share;
  private final Backlog spare;

  /** The spare ones that the unit cannot see, which must not crowd out the rest. */
  private final Backlog unseen;

  private long leftOut;
  private long missed;

  /** Why owed events are only counted, if they are. */
  private @Nullable String cutOff;

  /** {@code onOwed} runs when an event is owed, where none was. */
  HeldEvents(Tenant tenant, Runnable onOwed) {
    Dispatcher dispatcher = tenant.home.dispatcher();
    int events = tenant.quota.count(Limit.MAILBOX);
    this.tenant = tenant;
    this.throttle = tenant.newThrottle(events, why -> tenant.post(() -> cutOffAsBehind(why)));
    this.owed = new Mailbox<>(events, throttle.backlog, dispatcher.activity(), onOwed);
    this.share = owed.newShare(new OptionData<>(), false);
    this.spare = tenant.newBacklog();
    this.unseen = tenant.newBacklog();
  }

  /** Any thread. What is owed. */
  Backlog backlog() {
    return throttle.backlog;
  }

  int size() {
    return queue.size();
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** How many spare events there was no room for. */
  long leftOut() {
    return leftOut;
  }

  boolean isCutOff() {
    return cutOff != null;
  }

  void addOwed(EventParts state, Label viewer) {
    if (throttle.isOverflowing()) {
      // The worker would be made to wait, and only it can end the wait.
      cutOffAsBehind("It fell " + backlog().events() + " events behind.");
    }
    Backlog.Weight weight = Throttle.weigh(state, viewer);
    if (owe(state, weight)) {
      queue.add(new Held(state, null, weight));
      throttle.arrived(tenant, state, weight);
    }
  }

  /** Puts events that are owed in front of the rest. */
  void putBack(List<EventParts> states, Label viewer) {
    for (int i = states.size() - 1; i >= 0; i--) {
      Backlog.Weight weight = Throttle.weigh(states.get(i), viewer);
      if (owe(states.get(i), weight)) {
        queue.addFirst(new Held(states.get(i), null, weight));
      }
    }
  }

  private boolean owe(EventParts state, Backlog.Weight weight) {
    if (cutOff == null) {
      share.offer(null, weight, state);
    } else {
      missed++;
    }
    return cutOff == null;
  }

  /** Takes no viewer if the unit can see none of it. */
  void addSpare(EventParts state, @Nullable Label viewer) {
    Backlog backlog = viewer == null ? unseen : spare;
    if (backlog.isHalfFull()) {
      leftOut++;
    } else {
      Backlog.Weight weight = Throttle.weigh(state, viewer);
      backlog.add(weight);
      queue.add(new Held(state, backlog, weight));
    }
  }

  boolean isNextOwed() {
    return queue.element().spare == null;
  }

  /** The next state. Null if it has been counted as lost, as closing does when it gives up. */
  @Nullable EventParts take() {
    Held next = queue.remove();
    if (next.spare != null) {
      next.spare.remove(next.weight);
    }
    return next.spare != null || owed.poll() != null ? next.state : null;
  }

  private void cutOffAsBehind(String why) {
    if (cutOff == null) {
      tenant.limitReached(Limit.LAG_TIME, why + " No more events wait for its new version.");
      cutOff("It fell too far behind while it was down. Shorten the wait for its restart.");
    }
  }

  void cutOff(String why) {
    cutOff = why;
    missed += owed.discard();
    owed.close();
    while (!queue.isEmpty()) {
      take();
    }
    settle();
  }

  /** What is still owed is lost, for this reason unless there was an earlier one. */
  void close(String why) {
    cutOff(requireNonNullElse(cutOff, why));
  }

  /** Nobody is taking events. Reports those that have been missed. */
  void settle() {
    if (backlog().events() == 0) {
      owed.poll(); // It finds nothing, which lets the runtime be idle.
    }
    if (missed > 0) {
      tenant.lost(missed, requireNonNull(cutOff));
      missed = 0;
    }
  }
}
