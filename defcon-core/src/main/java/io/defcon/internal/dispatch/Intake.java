package io.defcon.internal.dispatch;

import com.lmax.disruptor.Sequence;
import io.defcon.internal.index.Index;
import io.defcon.internal.queue.Inbox;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The side of a worker that other threads use, kept apart from the fields it writes all the time.
 */
final class Intake {
  final Inbox<Object> inbox = new Inbox<>();

  /** Other threads read only its summary. */
  final Index index = new Index();

  /** The controls and queued tasks that have not finished. Any of them may subscribe. */
  private final AtomicInteger unsettled = new AtomicInteger();

  final Controls controls = new Controls(unsettled);

  /** The length of the worker's own queue, a little while ago. */
  final Sequence ownBacklog = new Sequence(0);

  /** A count that is odd while the worker has work, or has not begun. */
  final Sequence phase = new Sequence(1);

  /** The worker's thread while it is parked, or about to be. */
  volatile @Nullable Thread sleeper;

  /** A task in a queue, which the worker reports as {@link #finished}. */
  record Counted(Runnable task) {}

  /** Counts a task that is about to be queued. */
  Counted count(Runnable task) {
    unsettled.incrementAndGet();
    return new Counted(task);
  }

  void finished() {
    unsettled.decrementAndGet();
  }

  /** Whether the worker has made every subscription that a start or a control owes. */
  boolean isSettled() {
    return unsettled.get() == 0;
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
    return inbox.holds(items - ownBacklog.get());
  }

  boolean isEmpty() {
    return backlog() == 0 && controls.isEmpty();
  }

  /** The worker. Whether there is work, without reading what a sender is about to write. */
  boolean isReady() {
    return inbox.isReady() || !controls.isEmpty();
  }
}
