package io.defcon.internal.dispatch;

import com.lmax.disruptor.Sequence;
import io.defcon.internal.index.Index;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Inbox;
import io.defcon.internal.queue.Pace;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The side of a worker that other threads use, kept apart from the fields it writes all the time.
 */
final class Intake {
  /** How many items may have left an inflow before the senders see them gone from the inbox. */
  private static final int UNCOMMITTED = 1_024;

  final Inbox<Object> inbox = new Inbox<>();

  /** Other threads read its summary, and take the first steps of a search. */
  final Index index = new Index();

  final Controls controls = new Controls();

  /** The length of the worker's own queue, a little while ago. */
  final Sequence ownBacklog = new Sequence(0);

  /** The bytes that wait, in {@link Bill}s. */
  final Backlog billed;

  /** What counts its events, if only its own tenants wait for it. Set before anyone sends. */
  @Nullable Inflow inflow;

  /** Whether the worker has side workers, for which it needs every event. */
  volatile boolean relays;

  /** A count that is odd while the worker has work, or has not begun. */
  final Sequence phase = new Sequence(1);

  /** The worker's thread while it is parked, or about to be. */
  volatile @Nullable Thread sleeper;

  private final Pace pace = new Pace();

  Intake(Backlog billed) {
    this.billed = billed;
  }

  void send(Object item) {
    inbox.add(item);
    wake();
  }

  void post(Runnable control) {
    controls.add(control);
    wake();
  }

  void wake() {
    Thread thread = sleeper;
    if (thread != null) {
      LockSupport.unpark(thread);
    }
  }

  long backlog() {
    return inbox.size() + ownBacklog.get();
  }

  boolean holds(long items) {
    Inflow apart = inflow;
    // A child JVM's worker makes everyone wait only for what its inflow does not count.
    return apart == null
        ? inbox.holds(items - ownBacklog.get()) || billed.isFull()
        : backlog() - apart.events() >= items + UNCOMMITTED;
  }

  /** Whether its inbox has more than it takes in a few seconds, and all inputs share that. */
  boolean isFarBehind() {
    return inflow == null && pace.lead(inbox.untaken(), inbox.taken()) >= 1;
  }

  boolean isEmpty() {
    return backlog() == 0 && controls.isEmpty();
  }

  /** The worker. Whether there is work, without reading what a sender is about to write. */
  boolean isReady() {
    return inbox.isReady() || !controls.isEmpty();
  }
}
