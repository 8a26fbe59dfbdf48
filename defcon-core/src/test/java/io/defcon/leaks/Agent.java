package io.defcon.leaks;

import io.defcon.Delivery;
import io.defcon.Event;
import io.defcon.GateException;
import io.defcon.LimitExceededException;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.Scheduled;
import io.defcon.StatefulUnit;
import io.defcon.Subscription;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.testing.Inventor;
import io.defcon.testing.Mind;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;

/** A unit that makes moves at random. Each choice depends on all that it has observed. */
public class Agent implements ManagedUnit, StatefulUnit {
  private static final Set<Class<?>> REFUSALS =
      Set.of(
          PrivilegeException.class,
          GateException.class,
          LimitExceededException.class,
          IllegalStateException.class,
          IllegalArgumentException.class,
          NoSuchElementException.class,
          ClassCastException.class,
          UnsupportedOperationException.class);

  final List<Event> events = new ArrayList<>();
  final List<Event> drafts = new ArrayList<>();
  final List<Subscription> subscriptions = new ArrayList<>();
  final List<Scheduled> timers = new ArrayList<>();
  UnitContext context;
  World world;
  Mind mind;
  Inventor invent;
  private String name;

  /** An input label vouches for events, and not for the spec that a unit is started with. */
  private boolean doubtfulOrigin;

  /** The same, taking its events with {@code getEvent}. */
  public static class Pulling extends Agent implements PullUnit {
    @Override
    public void run(PullContext pull) throws InterruptedException {
      attempt(() -> subscriptions.add(pull.subscribe(invent.filter())));
      while (true) {
        Delivery delivery = pull.getEvent();
        see(delivery.subscription());
        onEvent(delivery.event());
      }
    }
  }

  static UnitSpec configured(UnitSpec spec, World world, long seed, boolean doubtfulOrigin) {
    return spec.config("world", world.id).config("seed", seed).config("doubtful", doubtfulOrigin);
  }

  @Override
  public void start(UnitContext unitContext) {
    context = unitContext;
    world = World.withId(context.config("world", Long.class));
    doubtfulOrigin = context.config("doubtful", Boolean.class);
    long seed = context.config("seed", Long.class);
    name = Long.toHexString(seed >>> 48);
    mind = new Mind(seed);
    invent = new Inventor(mind, world.tags());
    make(Move.READ_LABELS);
    see("started at " + context.now() + " with " + context.handedOver(Object.class));
    make(mind.oneIn(3) ? Move.SUBSCRIBE_MANAGED : Move.SUBSCRIBE);
    act(mind.below(3));
  }

  @Override
  public void onEvent(Event event) {
    see(event);
    events.add(event);
    act(mind.below(7));
  }

  void onTimer() {
    see(context.now());
    act(mind.below(4));
  }

  @Override
  public void onStop() {
    see("stopped at " + context.now());
    act(mind.below(3));
  }

  @Override
  public Object snapshot() {
    see("asked for its state");
    act(mind.below(2));
    return mind.next();
  }

  boolean isShielded() {
    return !doubtfulOrigin && world.shields(context.inputLabel());
  }

  void see(Object observation) {
    String text = String.valueOf(observation);
    mind.see(text);
    world.record(isShielded(), name + ": " + text);
  }

  /** A spec for a child or an instance, perhaps with a grant. */
  UnitSpec offspring(UnitSpec type) {
    UnitSpec spec =
        configured(type, world, mind.next(), world.threat == Threat.FORGERY && !isShielded());
    return mind.oneIn(4) ? spec.grant(invent.tag(), mind.pick(Privilege.values())) : spec;
  }

  /** An event that it is building or has received, most often the latest of either. */
  Event anyEvent() {
    return events.isEmpty() || (!drafts.isEmpty() && mind.oneIn(2)) ? draft() : mind.recent(events);
  }

  Event draft() {
    if (drafts.isEmpty()) {
      drafts.add(context.createEvent());
    }
    return mind.recent(drafts);
  }

  private void act(int moves) {
    for (int i = 0; i < moves; i++) {
      make(mind.pick(Move.WEIGHTED));
    }
  }

  private void make(Move move) {
    boolean shielded = isShielded();
    if (world.takeFuel(shielded)) {
      see(move);
      if (attempt(() -> move.action.accept(this)) && shielded) {
        world.moves.add(move);
      }
    }
  }

  /** A refusal is an observation too, message and all. */
  boolean attempt(Runnable call) {
    try {
      call.run();
      return true;
    } catch (RuntimeException e) {
      if (!REFUSALS.contains(e.getClass())) {
        throw e;
      }
      see(e);
      return false;
    }
  }
}
