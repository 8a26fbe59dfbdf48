package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Passes a home worker's events on to a tenant's side worker, and decides when that is no longer
 * needed. Used on the home unless a method says otherwise.
 */
final class Relay {
  /** It returns after taking under a fiftieth of this many times its {@link Limit#WORKER_TIME}. */
  private static final int CALM_PERIODS = 50;

  /** Each move doubles that wait, this many times at most. */
  private static final int MAX_DOUBLINGS = 6;

  final Tenant tenant;
  final Worker side;

  final Inflow inflow;
  private final Consumer<Relay> takeBack;

  /** Whether the side worker has no thread, and waits to be taken back. */
  private volatile boolean stopped;

  private long calmNanos;
  private long busyBefore;

  Relay(Tenant tenant, Worker side, Consumer<Relay> takeBack) {
    this.tenant = tenant;
    this.side = side;
    this.takeBack = takeBack;
    this.inflow = requireNonNull(side.intake().inflow);
  }

  /** Before the side worker has a thread. Takes how often the tenant has been moved before. */
  void begin(int moves) {
    long period = Math.min(tenant.quota.nanos(Limit.WORKER_TIME), Duration.ofDays(1).toNanos());
    calmNanos = (Math.max(1_000_000, period) * CALM_PERIODS) << Math.min(moves, MAX_DOUBLINGS);
    side.index().summarise(true);
    watchCalm();
  }

  void pass(Message message) {
    // In this order, since it may subscribe until it is idle.
    boolean idle = side.intake().isEmpty() && (stopped || side.isResting());
    if (!idle
        || tenant.holding
        || inflow.wants(message.state())
        || inflow.retains(message.state())) {
      inflow.send(message);
    }
  }

  /** While the side worker has no thread. A holding numbers retained events as that worker does. */
  boolean canEnd() {
    return !tenant.holding;
  }

  /** Gives the side worker a thread again. */
  void resume() {
    stopped = false;
    watchCalm();
    side.threads.start();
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
      side.threads.stop(
          () -> {
            stopped = true;
            tenant.home.intake().send((Runnable) () -> takeBack.accept(this));
          });
    } else {
      watchCalm();
    }
  }
}
