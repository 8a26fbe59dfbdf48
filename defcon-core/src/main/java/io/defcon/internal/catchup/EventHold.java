package io.defcon.internal.catchup;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Retention;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.RetainedEvents;
import io.defcon.internal.index.Index;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.TenantTask;
import io.defcon.internal.queue.Backlog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps events from when one version of a unit takes no more until the next has caught up. The
 * successor's subscriptions stay out of the index until they have been through the held events, so
 * they see what they would have seen without the wait. Used on the tenant's worker.
 *
 * <p>Their filters are not known beforehand, so what the last version would have got is taken to be
 * owed, and the rest is spare.
 */
@SuppressWarnings("ReferenceEquality") // States and turns are known by their identity.
public final class EventHold {
  /** The deployment that it serves. */
  public interface Owner {
    /** An event is owed, where none was. */
    void owed();

    /** The successor's subscriptions are in the index, and it holds no more. */
    void caughtUp();
  }

  private final Tenant tenant;
  private final Owner owner;
  private final HeldEvents held;
  private final List<Receiver> collectors = new ArrayList<>();
  private final Set<String> expectedFilters = new HashSet<>();
  private boolean expectsManaged;
  private Label in;
  private @Nullable EventParts last;

  /** The retained events as they stood before the next held one. */
  private final List<RetainedEvents<Retention.Kept>> retained;

  /** The successor's subscriptions, before and after their replay of retained events. */
  private final List<Receiver> fresh = new ArrayList<>();

  private final List<Receiver> behind = new ArrayList<>();
  private @Nullable Turn turn;

  /** The events that have come since the last turn. */
  private int arrivals;

  /**
   * The events that the last version would have got, and for which the next had no subscription.
   */
  private long untaken;

  private volatile boolean ended;

  /** Begins to hold events for a unit with this input label. All that it can see is owed. */
  public EventHold(Tenant tenant, Label in, Owner owner) {

    this.tenant = tenant;
    this.in = in;
    this.owner = owner;
    this.held = new HeldEvents(tenant, owner::owed);
    this.retained = tenant.worker().retention.copyAll();
    tenant.holding = true;
    collect(new Rest());
  }

  /** It is no new subscription, so it gets no retained events. */
  private void collect(Receiver collector) {
    Index index = tenant.worker().index();
    collectors.add(collector);
    collector.enter(index, index.lastOrder() + 1);
  }

  private void stopCollecting() {
    collectors.forEach(Receiver::cancel);
    collectors.clear();
  }

  /** Any thread. The events that are owed. */
  public Backlog backlog() {
    return held.backlog();
  }

  /** Whether a successor may have work. That must not show the secrets of managed instances. */
  public boolean isOwed() {
    return !held.isCutOff() && (expectsManaged || backlog().events() > 0);
  }

  /** From now on only what these would get is owed. They are about to be cancelled. */
  public void expect(List<Receiver> subscriptions, Label label) {
    in = label;
    stopCollecting();
    expectedFilters.clear();
    expectsManaged = false;
    for (Receiver subscription : subscriptions) {
      expectedFilters.add(subscription.filter().toString());
      expectsManaged |= subscription.routing() != null;
      collect(new Expected(subscription));
    }
    collect(new Rest());
  }

  /** Takes back the events that a unit had been given, and did not get to. */
  public void putBack(List<EventParts> states) {
    held.putBack(states, in);
    forget(states);
  }

  /** Keeps these events out of the replay of retained ones. */
  public void forget(List<EventParts> states) {
    Set<LabelledPart[]> events =
        states.stream().map(EventParts::shared).collect(Collectors.toSet());
    retained.replaceAll(store -> store.copy(kept -> events.contains(kept.parts()) ? null : kept));
  }

  private void hold(EventParts state, boolean isOwed) {
    if (state == last) {
      return;
    }
    last = state;
    arrivals++;
    if (isOwed) {
      held.addOwed(state, in);
    } else {
      held.addSpare(state, isVisible(state) ? in : null);
    }
  }

  /** Drops what is held, and only counts what is owed from now on. */
  public void cutOff(String why) {
    held.cutOff(why);
  }

  private boolean isVisible(EventParts state) {
    return state.hasLabel(part -> part.canFlowTo(in));
  }

  /** Takes a subscription of the successor, unless it holds no more. */
  public boolean join(Receiver receiver) {
    return !ended && fresh.add(receiver);
  }

  /**
   * Begins to give the subscriptions what was held. Unless that is to be done {@code atOnce}, it
   * takes turns with the worker's other work.
   */
  public void catchUp(boolean atOnce) {
    if (turn == null) {
      arrivals = 0;
      turn = new Turn(atOnce || tenant.home.dispatcher().clock().isVirtual());
      turn.run();
    }
  }

  /** The successor has ended, and the rest waits for the next. */
  public void pause() {
    turn = null;
    fresh.clear();
    behind.clear();
    held.settle();
    tenant.lost(untaken, "Its new object had not subscribed to them yet. Subscribe in start.");
    untaken = 0;
  }

  /** Holds no more. What is still owed is lost, for this reason. */
  public void close(String why) {
    held.close(why);
    ended = true;
    tenant.holding = false;
    last = null;
    stopCollecting();
    retained.clear();
    pause();
  }

  private void finish() {
    List<Receiver> replayed = List.copyOf(behind);
    List<Receiver> others = List.copyOf(fresh);
    boolean wantsMore = replayed.stream().anyMatch(this::isUnexpected);
    if (wantsMore || expectedFilters.isEmpty()) {
      tenant.wantsMore();
    }
    if (wantsMore) {
      tenant.lost(
          held.leftOut(),
          "They were not kept while it was down, since it did not want them before. Its new subscription or label misses any of them that it would get.");
    }
    close("");
    Index index = tenant.worker().index();
    replayed.forEach(receiver -> receiver.enter(index, index.lastOrder() + 1));
    others.forEach(Receiver::enterIndex);
    owner.caughtUp();
  }

  private boolean isUnexpected(Receiver receiver) {
    return !requireNonNull(receiver.principal).in().equals(in)
        || !(expectedFilters.isEmpty() || expectedFilters.contains(receiver.filter().toString()));
  }

  /** One that has been cancelled counts, since the unit has chosen to miss the rest. */
  private static boolean isFor(Receiver receiver, EventParts state) {
    return receiver.routing() != null || state.matches(receiver.filter(), receiver.viewer());
  }

  /** One successor's catching up. Each time it gains one event on those that have come. */
  private final class Turn implements TenantTask {
    private final boolean atOnce;

    Turn(boolean atOnce) {
      this.atOnce = atOnce;
    }

    @Override
    public Tenant tenant() {
      return tenant;
    }

    @Override
    public void run() {
      if (turn == this && !tenant.home.dispatcher().isDropping()) {
        int events = atOnce ? held.size() : Math.min(held.size(), arrivals + 1);
        arrivals = 0;
        Worker worker = tenant.worker();
        worker.inTurn(
            this::replayToFresh,
            () -> tenant.worker().forEach(Collections.nCopies(events, this), Turn::offerNext),
            this::goOn);
      }
    }

    private void offerNext() {
      if (turn != this || held.isEmpty()) {
        return;
      }
      boolean expected = held.isNextOwed() && !expectedFilters.isEmpty();
      EventParts state = held.take();
      if (state == null) {
        return;
      } else if (expected && behind.stream().noneMatch(receiver -> isFor(receiver, state))) {
        untaken++;
      }
      Worker worker = tenant.worker();
      DeliveryRound round = new DeliveryRound();
      round.begin(state, 0);
      CauseChain cause = CauseChain.after(Envelope.senderOf(state));
      worker.retention.keep(retained, round);
      Consumer<Receiver> offer =
          receiver -> {
            worker.resume(cause);
            worker.offer(receiver, round);
          };
      worker.inTurn(() -> worker.forEach(List.copyOf(behind), offer), this::replayToFresh);
    }

    /**
     * A replay can lead to more subscriptions. Past a few such steps they wait for the next event.
     */
    private void replayToFresh() {
      Worker worker = tenant.worker();
      if (!fresh.isEmpty()) {
        worker.forEach(
            Collections.nCopies(Retention.MAX_DEPTH, fresh),
            waitingOnes -> {
              List<Receiver> batch = List.copyOf(waitingOnes);
              waitingOnes.clear();
              behind.addAll(batch);
              worker.forEach(batch, receiver -> worker.retention.replay(retained, receiver));
            });
      }
    }

    private void goOn() {
      if (turn == this && held.isEmpty()) {
        finish();
      } else if (turn == this) {
        tenant.worker().enqueue(this);
      }
    }
  }

  /** Takes the place of one of the last version's subscriptions. */
  private final class Expected extends Receiver {
    private final @Nullable ManagedRouting routing;

    Expected(Receiver original) {
      super(original);
      this.routing = original.routing();
    }

    @Override
    public @Nullable ManagedRouting routing() {
      return routing;
    }

    @Override
    protected void accept(DeliveryRound round) {
      hold(round.state(), true);
    }
  }

  /** Comes after those, and is given every state. */
  private final class Rest extends Receiver {
    Rest() {
      super(EventHold.this.tenant, null, new Condition.Constant(true), new OptionData<>(), null);
    }

    @Override
    protected boolean missesDropped() {
      return expectedFilters.isEmpty();
    }

    @Override
    protected void accept(DeliveryRound round) {
      hold(round.state(), expectedFilters.isEmpty() && isVisible(round.state()));
    }
  }
}
