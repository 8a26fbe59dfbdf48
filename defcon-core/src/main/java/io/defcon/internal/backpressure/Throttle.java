package io.defcon.internal.backpressure;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.DrainRate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One receiver's backlog, with what {@link BackPressure} needs to make its feeders wait. */
public final class Throttle {
  /** When this many further backlogs' worth has come in spite of the waiting, the worker waits. */
  static final int OVERFLOW = 3;

  /** The receiver counts its events in and out. */
  public final Backlog backlog;

  final TenantAccount tenant;

  /** Whether it is a worker's, whose loops the hard limit on the backlog ends. */
  final boolean isWorkers;

  private final BackPressure backPressure;
  private final DrainRate rate = new DrainRate();
  private volatile @Nullable Consumer<String> cutOff;

  /**
   * Takes whose it is. {@code cutOff} must empty it and tell the host why. Without that, its
   * feeders wait for as long as it takes.
   */
  public Throttle(
      BackPressure backPressure,
      TenantAccount tenant,
      Backlog backlog,
      @Nullable Consumer<String> cutOff,
      boolean isWorkers) {
    this.backPressure = backPressure;
    this.tenant = tenant;
    this.backlog = backlog;
    this.cutOff = tenant.essential ? null : cutOff;
    this.isWorkers = isWorkers;
  }

  /** What a state adds to the backlog of a receiver at a label, or of one that sees all. */
  public static Backlog.Weight weigh(EventParts state, @Nullable Label viewer) {
    return weighSeen(state, part -> viewer == null || part.canFlowTo(viewer));
  }

  public static Backlog.Weight weighSeen(EventParts state, Predicate<Label> sees) {
    return new Backlog.Weight(
        Backlog.EVENT_BYTES + Backlog.inHeap(state.bytes(sees)),
        Backlog.inHeap(state.bytes(sees.negate())));
  }

  /** On a receiver's worker, once a state has been counted in for it. */
  public void arrived(TenantAccount receiver, EventParts state, Backlog.Weight weight) {
    if (isWorthWatching() && !backPressure.simulated) {
      backPressure.arrived(this, receiver, Envelope.senderOf(state), weight);
    }
  }

  /** Cutting off needs to know more than waiting does, so the learning begins earlier. */
  boolean isWorthWatching() {
    return (canBeCutOff() ? backlog.isHalfFull() : backlog.isFull()) || lead() > 0.5;
  }

  /** See {@link DrainRate#lead}. It is 0 unless the runtime keeps its backlogs short. */
  double lead() {
    return backPressure.keepsShort ? rate.lead(backlog.events(), backlog.taken()) : 0;
  }

  /** Whether it has grown far past its limit, in spite of the waiting. */
  public boolean isOverflowing() {
    // What was in the worker's queue when its inputs began to wait must fit, however small this is.
    return backlog.exceeds(OVERFLOW + 1, tenant.quota.count(Limit.SOFT_BACKLOG));
  }

  boolean canBeCutOff() {
    return cutOff != null;
  }

  void cutOff(String why) {
    Consumer<String> action;
    synchronized (this) {
      action = cutOff;
      cutOff = isWorkers ? cutOff : null; // A child JVM's worker serves the next.
    }
    if (action != null) {
      action.accept(why);
    }
  }
}
