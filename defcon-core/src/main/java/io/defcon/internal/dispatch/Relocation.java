package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.index.Index;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.TenantTask;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.UnitThread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves a tenant that holds others up to a side worker, and back once it has calmed down. Used on
 * the tenant's home worker unless a method says otherwise.
 *
 * <p>The home goes on taking every event, and a {@link SideRelay} passes on what the tenant needs.
 * So no sender knows of a move, and each event is either before it or after it.
 */
final class Relocation {
  /** How long one look for a waiting neighbour may take. */
  private static final long LOOK_NANOS = 2_000_000;

  private final Worker home;
  private final Dispatcher dispatcher;
  private final List<SideRelay> relays = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Tenant> suspect = new AtomicReference<>();

  Relocation(Worker home, Dispatcher dispatcher) {
    this.home = home;
    this.dispatcher = dispatcher;
  }

  /** Any thread. Has the worker {@link #look} between two turns, or before its next item. */
  void suspect(Tenant tenant) {
    if (suspect.getAndSet(tenant) == null) {
      home.post(this::look);
    }
    home.signal();
  }

  boolean hasSuspect() {
    return suspect.get() != null;
  }

  /** Any thread. Runs something once the worker and its side workers have had the events so far. */
  void afterAllEvents(Runnable done) {
    home.postAfterOwnEvents(
        () -> {
          AtomicInteger behind = new AtomicInteger(relays.size() + 1);
          Runnable one =
              () -> {
                if (behind.decrementAndGet() == 0) {
                  done.run();
                }
              };
          relays.forEach(relay -> relay.side.postAfterOwnEvents(one));
          one.run();
        });
  }

  /** Any thread. */
  List<SideRelay> relays() {
    return relays;
  }

  /** Outside any callback. Moves the suspect aside, if there is one and someone is waiting. */
  void look() {
    Worker side = moveSuspect();
    if (side != null) {
      side.threads.start();
    }
  }

  /** The same at a stop check. The suspect keeps this thread, and the worker takes a new one. */
  void lookInCallback() {
    CallbackSlot slot = UnitThread.slot();
    if (home.isCurrent() && slot.payer() == suspect.get() && home.isInPlainCallback()) {
      Worker side = moveSuspect();
      if (side != null) {
        side.occupy();
        slot.leaveAfterCallback(side.threads::start);
        home.threads.start();
      }
    }
  }

  /** Any thread. Has a tenant moved aside before the next item, whether or not anyone waits. */
  void request(Tenant tenant, Limit limit, String why) {
    if (!tenant.moveAsked) {
      tenant.moveAsked = true;
      home.post(
          () -> {
            tenant.moveAsked = false;
            if (canMove(tenant)) {
              moveAside(tenant, limit, why).threads.start();
            }
          });
    }
  }

  private @Nullable Worker moveSuspect() {
    Tenant tenant = suspect.getAndSet(null);
    return tenant != null && canMove(tenant) && isAnotherWaiting(tenant)
        ? moveAside(tenant, Limit.WORKER_TIME, "It held others up.")
        : null;
  }

  private boolean canMove(Tenant tenant) {
    return tenant.worker() == home && tenant.members() != null && dispatcher.hasRoomAside();
  }

  /** What the tenant has published itself does not count: that would not be there without it. */
  private boolean isAnotherWaiting(Tenant tenant) {
    DeliveryRound round = home.round();
    if (round.isRunning() && isForAnother(round.state(), tenant, round.done())) {
      return true;
    } else if (home.alarms()
        .anyDue(dispatcher.clock().nanos(), alarm -> alarm.tenant() != tenant)) {
      return true;
    }
    List<Object> waiting = home.waiting();
    long start = System.nanoTime();
    // From both ends, since the tenant's own events may be too many to go through.
    for (int i = 0; i < waiting.size() && (i < 2 || System.nanoTime() - start < LOOK_NANOS); i++) {
      Object item = waiting.get(i % 2 == 0 ? i / 2 : waiting.size() - 1 - i / 2);
      if (item instanceof TenantTask tenantTask
          ? tenantTask.tenant() != tenant
          : item instanceof WorkerMessage message && isForAnother(message.state(), tenant, 0)) {
        return true;
      }
    }
    return false;
  }

  private boolean isForAnother(EventParts state, Tenant tenant, long after) {
    if (Envelope.senderOf(state).role().tenant() == tenant) {
      return false;
    }
    return relays.stream().anyMatch(relay -> relay.dedicated.wants(state))
        || Receiver.anyWants(
            home.index(),
            state,
            each -> each.order() > after && each.principal != null && each.tenant != tenant);
  }

  /** Its subscriptions keep their orders, so the side worker can go on with the present round. */
  private Worker moveAside(Tenant tenant, Limit limit, String why) {
    Worker side = new Worker(dispatcher, home.id, false, home);
    side.threads.loop = home.threads.loop;
    side.input().dedicated = new DedicatedBacklog(tenant, side);
    side.review();
    SideRelay relay = new SideRelay(tenant, side, this::takeBack);
    NavigableMap<Long, Receiver> moving =
        dispatcher.addSide(side, () -> home.retention.copyTo(side));
    relays.add(relay);
    home.review();

    moving.putAll(withdraw(tenant, side));
    moving.forEach((order, receiver) -> receiver.enter(side.index(), order));
    side.index().continueFrom(home.index());
    side.round().takeOver(home.round());
    relay.begin(tenant.moves++);
    home.post(() -> tenant.limitReached(limit, why + " It now runs on a thread of its own."));
    return side;
  }

  /** The side worker has stopped, and all that it sent has been dispatched. */
  private void takeBack(SideRelay relay) {
    Worker side = relay.side;
    if (!side.input().isEmpty() || !relay.canEnd()) {
      relay.resume();
      return;
    }
    Index index = home.index();
    withdraw(relay.tenant, home)
        .values()
        .forEach(receiver -> receiver.enter(index, index.lastOrder() + 1));

    relays.remove(relay);
    side.retention.close();
    dispatcher.removeSide(side);
    home.outbox.expectSubscriptions();
  }

  /**
   * Gives a tenant to another worker, and returns its subscriptions. Whoever cancels one meanwhile
   * finds either the new worker, or that it is not put in again.
   */
  private static Map<Long, Receiver> withdraw(Tenant tenant, Worker to) {
    Worker from = tenant.worker();
    tenant.setWorker(to);
    Map<Long, Receiver> own = new LinkedHashMap<>();
    for (LabelledSubscriber each : from.index().find(each -> ((Receiver) each).tenant == tenant)) {
      own.put(each.order(), (Receiver) each);
      from.index().remove((Receiver) each);
    }
    from.alarms().moveTo(to.alarms(), tenant);
    Tenant.Members members = tenant.members();
    if (members != null) {
      members.movedTo(to);
    }
    return own;
  }
}
