package io.defcon.internal.dispatch;

import com.lmax.disruptor.Sequence;
import io.defcon.internal.index.Index;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.BacklogCharge;
import io.defcon.internal.queue.ControlQueue;
import io.defcon.internal.queue.DrainRate;
import io.defcon.internal.queue.Inbox;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The side of a worker that other threads use, kept apart from the fields it writes all the time.
 */
public final class WorkerInput {
  /**
   * How many items may have left its dedicated backlog before the senders see them gone from the
   * inbox.
   */
  private static final int UNCOMMITTED = 1_024;

  final Inbox<Object> inbox = new Inbox<>();

  /** Other threads read its summary, and take the first steps of a search. */
  final Index index = new Index();

  final ControlQueue controls = new ControlQueue();

  /** The length of the worker's own queue, a little while ago. */
  final Sequence ownBacklog = new Sequence(0);

  /** The bytes that wait, in {@link BacklogCharge}s. */
  final Backlog charged;

  /** What counts its events, if only its own tenants wait for it. Set before anyone sends. */
  @Nullable DedicatedBacklog dedicated;

  /** Whether the worker has side workers, for which it needs every event. */
  volatile boolean relays;

  /** A count that is odd while the worker has work, or has not begun. */
  public final Sequence phase = new Sequence(1);

  /** The worker's thread while it is parked, or about to be. */
  public volatile @Nullable Thread sleeper;

  private final DrainRate rate = new DrainRate();

  WorkerInput(Backlog charged) {
    this.charged = charged;
  }

  void send(Object item) {
    inbox.add(item);
    wake();
  }

  void post(Runnable control) {
    controls.add(control);
    wake();
  }

  public void wake() {
    Thread thread = sleeper;
    if (thread != null) {
      LockSupport.unpark(thread);
    }
  }

  long backlog() {
    return inbox.size() + ownBacklog.get();
  }

  boolean holds(long items) {
    DedicatedBacklog apart = dedicated;
    // A child JVM's worker makes everyone wait only for what its dedicated backlog does not count.
    return apart == null
        ? inbox.holds(items - ownBacklog.get()) || charged.isFull()
        : backlog() - apart.events() >= items + UNCOMMITTED;
  }

  /** Whether its inbox has more than it takes in a few seconds, and all inputs share that. */
  boolean isFarBehind() {
    return dedicated == null && rate.lead(inbox.untaken(), inbox.taken()) >= 1;
  }

  public boolean isEmpty() {
    return backlog() == 0 && controls.isEmpty();
  }

  /** The worker. Whether there is work, without reading what a sender is about to write. */
  public boolean isReady() {
    return inbox.isReady() || !controls.isEmpty();
  }
}
