package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Reading;
import io.defcon.internal.index.Summary;
import io.defcon.internal.queue.Backlog;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Passes a home worker's events on to a tenant's side worker, and decides when that is no longer
 * needed. Used on the home unless a method says otherwise.
 *
 * <p>A handler may subscribe, or raise its label, and is then owed the next event. So while the
 * side worker is busy it is sent the events that it does not want yet too. Those are counted apart:
 * they make nobody wait, and end when they would take half of another backlog.
 */
final class Relay {
  /** It returns after taking under a fiftieth of this many times its {@link Limit#WORKER_TIME}. */
  private static final int CALM_PERIODS = 50;

  /** Each move doubles that wait, this many times at most. */
  private static final int MAX_DOUBLINGS = 6;

  /** An event in a side worker's inbox, and the backlog that it counts in. */
  record Passed(Message message, Backlog backlog, Backlog.Weight weight) {}

  final Tenant tenant;
  final Worker side;

  private final Throttle wanted;
  private final Backlog spare;
  private final Consumer<Relay> takeBack;

  /** The patient inputs that have fed it. All their events are wanted, since they can wait. */
  private final Set<Tenant> files = new HashSet<>();

  /** Whether it has left out an event since the side worker was last idle. */
  private volatile boolean leftOut;

  private long calmNanos;
  private long busyBefore;

  Relay(Tenant tenant, Worker side, Consumer<Relay> takeBack) {
    this.tenant = tenant;
    this.side = side;
    this.takeBack = takeBack;
    this.wanted = Throttle.ofWorker(tenant);
    this.spare = Throttle.ofWorker(tenant).backlog;
  }

  /** Before the side worker has a thread. Takes how often the tenant has been moved before. */
  void begin(int moves) {
    long period = Math.min(tenant.quota.nanos(Limit.WORKER_TIME), Duration.ofDays(1).toNanos());
    calmNanos = Math.max(1_000_000, period) * CALM_PERIODS << Math.min(moves, MAX_DOUBLINGS);
    side.index().summarise();
    watchCalm();
  }

  /** Any thread. What waits for the side worker. */
  long bytes() {
    return wanted.backlog.bytes() + spare.bytes();
  }

  /** Whether one of the tenant's present subscriptions may get a state. */
  boolean wants(Parts state) {
    Tenant.Members members = tenant.members();
    return members != null && couldMatch(state) && members.maySee(state);
  }

  private boolean couldMatch(Parts state) {
    Summary summary = side.index().summary();
    return summary == null || summary.couldMatch(new Reading(state));
  }

  void pass(Message message) {
    boolean idle = side.isIdle(); // First, since it may subscribe until then.
    Parts state = message.state();
    Tenant input = Cause.inputOf(message);
    boolean wants = wants(state);
    if (wants && input.patient) {
      files.add(input);
    }
    if (wants || (!idle && files.contains(input))) {
      wanted.arrived(tenant, state, send(message, wanted.backlog));
    } else if (idle ? couldMatch(state) : !spare.isHalfFull()) {
      send(message, spare);
    } else if (!idle) {
      leftOut = true;
    }
    if (idle && leftOut) {
      leftOut = false;
    }
  }

  /** On the side worker. The tenant has subscribed, or changed an input label. */
  void wantsMore() {
    if (leftOut && !side.intake().isEmpty()) {
      leftOut = false;
      tenant.limitReached(
          Limit.MAILBOX,
          "It is so far behind that its new subscription or label misses some events that were published meanwhile.");
    }
  }

  private Backlog.Weight send(Message message, Backlog backlog) {
    Backlog.Weight weight = Throttle.weigh(message.state(), null);
    backlog.add(weight);
    side.intake().send(new Passed(message, backlog, weight));
    return weight;
  }

  /** While the side worker has no thread. */
  boolean canEnd() {
    Tenant.Members members = tenant.members();
    return members == null || members.canMove();
  }

  /** Gives the side worker a thread again. */
  void resume() {
    watchCalm();
    side.startThread();
  }

  private void watchCalm() {
    busyBefore = tenant.busyNanos;
    Alarm alarm =
        new Alarm(side.host) {
          @Override
          public void run() {
            checkCalm();
          }
        };
    side.alarms().set(alarm, RuntimeClock.later(side.dispatcher().clock().nanos(), calmNanos));
  }

  /** On the side worker. The request goes behind the events that the tenant has published. */
  private void checkCalm() {
    if (tenant.busyNanos - busyBefore < calmNanos / CALM_PERIODS) {
      side.stopThread(() -> tenant.home.intake().send((Runnable) () -> takeBack.accept(this)));
    } else {
      watchCalm();
    }
  }
}
