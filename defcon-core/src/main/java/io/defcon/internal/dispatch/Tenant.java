package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.sandbox.UsageAccount;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whoever pays for work and can be made to wait: a deployment with its descendants, or the ports of
 * one name. Events refer to this and not to its members, which they may outlive. Thread-safe.
 *
 * <p>It runs on its home worker, or for a time on a side worker of that. Other threads reach it
 * through its home either way, so what they send stays in order across a move.
 */
public final class Tenant extends TenantAccount {
  /** The units or ports. */
  public interface Members {

    /** On the worker that they have left, once their subscriptions are out of its index. */
    void movedTo(Worker worker);

    /** False only if none of them could be shown a part with this label. */
    boolean maySee(Label part);

    /** Tells the host of a limit that has taken effect. */
    void limitReached(Limit limit, String effect);

    /** Ends all their subscriptions, and tells the host why. */
    void fail(Limit limit, String reason);

    /** Tells the host of events that they will never get. */
    void lost(long events, String why);

    /** Whether one of them is a deployment that is never to be cut off. */
    default boolean isEssential() {
      return false;
    }

    /** See {@link UsageAccount#sampled}. */
    default void sampled(long heapBytes, boolean leisure) {}
  }

  public final Worker home;

  /** Whether every event is held for a successor of its unit. */
  public volatile boolean holding;

  /** Whether a request to move it is on its way. A race only repeats that. */
  volatile boolean moveAsked;

  /** How often it has been moved aside. Used on its home. */
  int moves;

  // Written by the watchdog. See FairShare.
  volatile long busyNanos;
  long debtNanos;
  long debtAt;

  private volatile Worker worker;
  private volatile @Nullable Members members;
  private volatile boolean discarded;

  private Tenant(Worker home, Quota quota, boolean hasUnits, boolean essential, boolean exact) {
    super(quota, hasUnits, essential, exact);
    this.home = home;
    this.worker = home;
  }

  /** A deployment's. Takes whether each callback is measured. */
  public static Tenant ofUnits(Worker home, Quota quota, boolean essential, boolean exact) {
    return new Tenant(home, quota, true, essential, exact);
  }

  /** One of the host's. Until it has members, it is never moved. */
  public static Tenant ofHost(Worker home) {
    return new Tenant(home, home.dispatcher().quota(), false, false, false);
  }

  /** The one that a role belongs to. */
  public static Tenant of(SenderRole role) {
    return (Tenant) role.tenant();
  }

  /** Takes up its members, or lets go of them when they have ended. */
  public void attach(@Nullable Members present) {
    members = present;
    if (hasUnits && home.jvmTenants != null) {
      home.jvmTenants.set(this, present != null);
    }
  }

  @Override
  public Worker home() {
    return home;
  }

  @Override
  public Worker worker() {
    return worker;
  }

  @Override
  public boolean canStepAside() {
    return !isAside() && home.canShed() && home.dispatcher().hasRoomAside();
  }

  @Override
  public void stepAside(Limit limit, String why) {
    home.relocation.request(this, limit, why);
  }

  /** An empty backlog of the size of its mailboxes. */
  public Backlog newBacklog() {
    return home.dispatcher().newBacklog(quota.count(Limit.MAILBOX), quota);
  }

  /** A backlog of one of its receivers, which that many events fill. See {@link Throttle}. */
  public Throttle newThrottle(int events, @Nullable Consumer<String> cutOff) {
    Dispatcher dispatcher = home.dispatcher();
    return new Throttle(
        dispatcher.backPressure, this, dispatcher.newBacklog(events, quota), cutOff, false);
  }

  /** On its worker. Notes that it has subscribed, or changed an input label. */
  public void wantsMore() {
    DedicatedBacklog dedicated = worker.input().dedicated;
    if (dedicated != null) {
      dedicated.wantsMore(this);
    }
  }

  /** The events that wait for that worker. */
  public long waitingEvents() {
    return worker.load.events();
  }

  /** About how many bytes they take. */
  public long waitingBytes() {
    return worker.load.bytes();
  }

  /** Runs bookkeeping now if the caller is its worker, or else as {@link #post}. */
  public void execute(Runnable control) {
    if (worker.isCurrent()) {
      control.run();
    } else {
      post(control);
    }
  }

  /** Runs something on its worker before the next event, and outside any callback. */
  public void post(Runnable control) {
    entrance().post(() -> runOrPassOn(control, Worker::post));
  }

  /** As {@link #post}, but behind the events that have come from other threads. */
  public void postAfterOwnEvents(Runnable control) {
    entrance().postAfterOwnEvents(() -> runOrPassOn(control, Worker::postAfterOwnEvents));
  }

  @Override
  public void sampled(long heapBytes, boolean leisure) {
    Members present = members;
    if (present != null) {
      present.sampled(heapBytes, leisure);
    }
  }

  @Override
  public boolean covers(TenantAccount other) {
    return other == this || (home.jvmTenants != null && this == home.host && other.home() == home);
  }

  private Worker entrance() {
    Worker now = worker;
    return now.isCurrent() ? now : home;
  }

  /** On a worker. */
  void runOrPassOn(Runnable work, BiConsumer<Worker, Runnable> way) {
    Worker now = worker;
    if (now.isCurrent()) {
      work.run();
    } else {
      way.accept(now, work);
    }
  }

  void setWorker(Worker next) {
    worker = next;
  }

  @Nullable Members members() {
    return members;
  }

  public void limitReached(Limit limit, String effect) {
    Members present = members;
    if (present != null) {
      present.limitReached(limit, effect);
    }
  }

  /** Ends it for a backlog of that many events on a worker of its own. */
  void cutOff(long events, String why) {
    Members present = members;
    if (present != null && !present.isEssential()) {
      present.lost(events, "It was cut off.");
      present.fail(Limit.LAG_TIME, why);
    }
  }

  public void lost(long events, String why) {
    Members present = members;
    if (present != null) {
      present.lost(events, why);
    }
  }

  void fail(Limit limit, String reason) {
    Members present = members;
    if (present != null) {
      present.fail(limit, reason);
    }
  }

  /** Whether its waiting events are to be dropped. */
  boolean isDiscarded() {
    return discarded;
  }

  /** Whether a message is to be dropped, since its sender has been failed as a runaway. */
  static boolean discards(WorkerMessage message) {
    return of(message.role()).discarded;
  }

  void failAsRunaway(String reason) {
    boolean first;
    synchronized (this) {
      first = !discarded;
      discarded = true;
    }
    if (first) {
      fail(Limit.HARD_BACKLOG, reason);
    }
  }
}
