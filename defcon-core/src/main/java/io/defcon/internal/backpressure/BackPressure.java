package io.defcon.internal.backpressure;

import io.defcon.Limit;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides who waits for a receiver that has fallen behind. Thread-safe.
 *
 * <p>When a backlog is full, the inputs that its events came from wait, and no others do. If a
 * deployment has filled it with a flood of its own making, that deployment is moved aside and its
 * turns wait instead. A receiver that holds up a third party for too long is cut off.
 *
 * <p>This costs nothing until some backlog is half full. From then on the workers trace causes, for
 * as long as it is being fed. Whoever waits asks again and again, so there is no thread here.
 */
public final class BackPressure {
  private static final long WATCH_NANOS = 1_000_000_000;

  /** In a simulation nobody waits. */
  final boolean simulated;

  volatile boolean keepsShort;
  private final BooleanSupplier isDropping;

  // Guarded by this.
  private final Map<Throttle, Congestion> congestions = new LinkedHashMap<>();

  private volatile boolean any;
  private volatile long fedAt;

  /** Takes whether the runtime has begun to drop events, when nobody waits any more. */
  public BackPressure(boolean simulated, BooleanSupplier isDropping) {
    this.simulated = simulated;
    this.isDropping = isDropping;
  }

  /** Has files wait once they are a few seconds ahead of a receiver that they feed. */
  public void keepBacklogsShort() {
    keepsShort = true;
  }

  /** Whether causes are to be traced, and deliveries noted. */
  public boolean isWatching() {
    if (!any) {
      return false;
    }
    forgetCleared();
    return any && System.nanoTime() - fedAt < WATCH_NANOS;
  }

  private synchronized void forgetCleared() {
    congestions.keySet().removeIf(throttle -> !throttle.isWorthWatching());
    any = !congestions.isEmpty();
  }

  void arrived(Throttle at, TenantAccount receiver, WorkerMessage message, Backlog.Weight weight) {
    if (note(at, receiver, message, weight)) {
      at.cutOff("It feeds on its own events, and is " + at.backlog.events() + " behind.");
    }
  }

  /** True if the receiver is in a loop that nothing else would end. */
  private synchronized boolean note(
      Throttle at, TenantAccount receiver, WorkerMessage message, Backlog.Weight weight) {
    long now = System.nanoTime();
    fedAt = now;
    any = true;
    Congestion congestion =
        congestions.computeIfAbsent(at, throttle -> new Congestion(throttle, now));
    TenantAccount flooder = congestion.arrived(receiver, message, weight, now);
    if (flooder == null) {
      return false;
    } else if (waitsFor(at.tenant, flooder, new HashSet<>())) {
      return !at.isWorkers && at.isOverflowing();
    } else if (flooder.canStepAside()) {
      flooder.stepAside(Limit.MAILBOX, "It floods a receiver, so its turns wait for that.");
    } else if (!flooder.isAside()) {
      congestion.feed(weight);
    }
    congestion.hold(flooder);
    return false;
  }

  /** Whether holding one tenant would hold another, so that neither might ever go on. */
  private boolean waitsFor(TenantAccount waiter, TenantAccount held, Set<TenantAccount> seen) {
    return waiter == held
        || (waiter.hasUnits
            && seen.add(waiter)
            && congestions.values().stream()
                .anyMatch(
                    congestion ->
                        congestion.holds(waiter) && waitsFor(congestion.at.tenant, held, seen)));
  }

  public synchronized void delivered(WorkerMessage message, TenantAccount receiver) {
    for (Congestion congestion : congestions.values()) {
      if (congestion.at.canBeCutOff()) {
        congestion.delivered(message, receiver);
      }
    }
  }

  /** Whether an input must wait, or a deployment's next turn. Call it with no lock held. */
  public boolean holds(TenantAccount feeder) {
    return any && holds(congestion -> congestion.holds(feeder), feeder);
  }

  /** Whether a whole worker must wait. */
  public boolean holdsWorker(Object worker) {
    return any && holds(congestion -> congestion.holdsWorker(worker), null);
  }

  private boolean holds(Predicate<Congestion> test, @Nullable TenantAccount feeder) {
    List<Throttle> laggards = new ArrayList<>(0);
    boolean held = false;
    synchronized (this) {
      long now = System.nanoTime();
      for (Congestion congestion : congestions.values()) {
        held |= feeder != null && congestion.paces(feeder, now);
        if (test.test(congestion)) {
          held = true;
          if (isTooLate(congestion, feeder, now)) {
            laggards.add(laggardBehind(congestion, now).at);
            congestion.excuse(now);
          }
        }
      }
    }
    laggards.forEach(
        at ->
            at.cutOff(
                "It fell "
                    + at.backlog.events()
                    + " events behind, and held up others for over "
                    + at.tenant.quota.limits().time(Limit.LAG_TIME).toMillis()
                    + " ms."));
    return held && !isDropping.getAsBoolean();
  }

  /** A receiver that keeps working is not to blame for a flood. */
  private static boolean isTooLate(
      Congestion congestion, @Nullable TenantAccount feeder, long now) {
    boolean atFault = congestion.isAtFault(now);
    return congestion.isOverdue(now)
        && ((feeder == null || feeder.hasUnits) ? atFault : !feeder.patient)
        && congestion.holdsUpOthers(feeder);
  }

  /** A deployment whose turns wait for a receiver that is at fault is not the laggard. */
  private Congestion laggardBehind(Congestion congestion, long now) {
    TenantAccount own = congestion.at.tenant;
    return congestions.values().stream()
        .filter(next -> own.hasUnits && next.holds(own) && next.isAtFault(now))
        .findFirst()
        .orElse(congestion);
  }
}
