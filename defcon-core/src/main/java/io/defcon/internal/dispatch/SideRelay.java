package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.timer.Alarm;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Passes a home worker's events on to a tenant's side worker, and decides when that is no longer
 * needed. Used on the home unless a method says otherwise.
 */
final class SideRelay {
  /** It returns after taking under a fiftieth of this many times its {@link Limit#WORKER_TIME}. */
  private static final int CALM_PERIODS = 50;

  /** Each move doubles that wait, this many times at most. */
  private static final int MAX_DOUBLINGS = 6;

  final Tenant tenant;
  final Worker side;

  final DedicatedBacklog dedicated;
  private final Consumer<SideRelay> takeBack;

  /** Whether the side worker has no thread, and waits to be taken back. */
  private volatile boolean stopped;

  private long calmNanos;
  private long busyBefore;

  SideRelay(Tenant tenant, Worker side, Consumer<SideRelay> takeBack) {
    this.tenant = tenant;
    this.side = side;
    this.takeBack = takeBack;
    this.dedicated = requireNonNull(side.input().dedicated);
  }

  /** Before the side worker has a thread. Takes how often the tenant has been moved before. */
  void begin(int moves) {
    long period = Math.min(tenant.quota.nanos(Limit.WORKER_TIME), Duration.ofDays(1).toNanos());
    calmNanos = (Math.max(1_000_000, period) * CALM_PERIODS) << Math.min(moves, MAX_DOUBLINGS);
    side.index().summarise(true);
    watchCalm();
  }

  void pass(WorkerMessage message) {
    // In this order, since it may subscribe until it is idle.
    boolean idle = side.input().isEmpty() && (stopped || side.isResting());
    if (!idle
        || tenant.holding
        || dedicated.wants(message.state())
        || dedicated.retains(message.state())) {
      dedicated.send(message);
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
            tenant.home.input().send((Runnable) () -> takeBack.accept(this));
          });
    } else {
      watchCalm();
    }
  }
}
