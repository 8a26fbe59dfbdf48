package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.IndexReading;
import io.defcon.internal.index.IndexSummary;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts the events on their way to a worker that only its own tenants wait for: a side worker, or
 * a child JVM's. Thread-safe.
 *
 * <p>A handler may subscribe, or raise its label, and is then owed the same publisher's next event.
 * So a busy worker is also sent what it does not want yet. All that it can see from a publisher
 * that has fed it counts as wanted. The rest is spare: it makes nobody wait, and ends when it would
 * take half of another backlog.
 */
final class DedicatedBacklog {
  /** An event in the worker's inbox, and the backlog that it counts in. */
  record Passed(WorkerMessage message, Backlog backlog, Backlog.Weight weight) {
    /** The worker has taken it. */
    WorkerMessage open() {
      backlog.remove(weight);
      return message;
    }

    /** What an item of a queue carries, or else the item. */
    static Object contents(Object item) {
      return item instanceof Passed passed ? passed.message : item;
    }
  }

  final Tenant tenant;
  private final Worker worker;
  private final Throttle wanted;
  private final Backlog spare;

  /** The spare ones that it cannot see yet, which must not crowd out the rest. */
  private final Backlog unseen;

  /** The publishers that have fed it, and the patient inputs behind those. */
  private final Set<TenantAccount> feeders =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** How many have been left out since it last caught up. A retained one stays missing. */
  private final AtomicLong leftOut = new AtomicLong();

  /** Takes whose the worker is. */
  DedicatedBacklog(Tenant tenant, Worker worker) {
    this.tenant = tenant;
    this.worker = worker;
    Backlog owed = tenant.newBacklog();
    this.wanted =
        new Throttle(
            worker.dispatcher().backPressure,
            tenant,
            owed,
            why -> tenant.cutOff(owed.events(), why),
            true);
    this.spare = tenant.newBacklog();
    this.unseen = tenant.newBacklog();
  }

  long events() {
    return (long) wanted.backlog.events() + spare.events() + unseen.events();
  }

  long bytes() {
    return wanted.backlog.bytes() + spare.bytes() + unseen.bytes();
  }

  /** Whether one of the tenant's present subscriptions may get a state. */
  boolean wants(EventParts state) {
    return couldMatch(worker.index().summaryOfReaders(), state) && state.hasLabel(this::maySee);
  }

  /** Whether the worker may keep it for later subscriptions. */
  boolean retains(EventParts state) {
    return worker.retention.isUsed() && couldMatch(worker.index().summary(), state);
  }

  private static boolean couldMatch(@Nullable IndexSummary summary, EventParts state) {
    return summary == null || summary.couldMatch(new IndexReading(state));
  }

  private boolean maySee(Label part) {
    Tenant.Members members = tenant.members();
    return members != null && members.maySee(part);
  }

  /** Sends a message that the worker wants, or may come to. */
  void send(WorkerMessage message) {
    EventParts state = message.state();
    TenantAccount input = CauseChain.inputOf(message);
    TenantAccount publisher = message.role().tenant();
    boolean seen = state.hasLabel(this::maySee);
    // A start that has yet to run is owed whatever is published now. It is asked about first.
    boolean starting = !worker.input().controls.isSettled();
    boolean wants = seen && couldMatch(worker.index().summaryOfReaders(), state);
    boolean owed =
        wants
            || (seen && (starting || feeders.contains(publisher)))
            || (input.patient && feeders.contains(input));
    if (wants) {
      feeders.add(publisher);
      feeders.add(input.patient ? input : publisher);
    }
    if (leftOut.get() != 0 && events() == 0 && !worker.retention.isUsed()) {
      leftOut.set(0);
    }
    if (owed) {
      wanted.arrived(tenant, state, send(message, wanted.backlog, this::maySee));
    } else if ((seen ? spare : unseen).isHalfFull()) {
      leftOut.incrementAndGet();
    } else {
      send(message, seen ? spare : unseen, part -> true);
    }
  }

  private Backlog.Weight send(WorkerMessage message, Backlog backlog, Predicate<Label> counts) {
    Backlog.Weight weight = Throttle.weighSeen(message.state(), counts);
    backlog.add(weight);
    worker.input().send(new Passed(message, backlog, weight));
    return weight;
  }

  /** On the worker. A tenant there has subscribed, or changed an input label. */
  void wantsMore(Tenant who) {
    long missed = leftOut.get() == 0 ? 0 : leftOut.getAndSet(0);
    if (missed > 0 && (events() > 0 || worker.retention.isUsed())) {
      who.lost(
          missed,
          "It has been so far behind that they were not kept for it. Its new subscription or label misses any of them that it would get.");
    }
  }
}
