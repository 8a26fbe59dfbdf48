package io.defcon.internal.pull;

import io.defcon.internal.dispatch.Worker;
import java.util.concurrent.Semaphore;

/**
 * Wakes a pull unit's thread. In a simulation the waker also lends that thread the worker and waits
 * to get it back, so that exactly one of the two runs.
 */
final class PullHandOff {
  private final Worker worker;
  private final boolean strict;
  private final Semaphore toUnit = new Semaphore(0);
  private final Semaphore toWorker = new Semaphore(0);

  PullHandOff(Worker worker) {
    this.worker = worker;
    this.strict = worker.dispatcher().clock().isVirtual();
  }

  /** The worker. */
  void wake() {
    toUnit.release();
    if (strict) {
      toWorker.acquireUninterruptibly();
      worker.occupy();
    }
  }

  /** The unit's thread. */
  void awaitTurn() {
    toUnit.acquireUninterruptibly();
    if (strict) {
      worker.occupy();
    }
  }

  /** The unit's thread. */
  void endTurn() {
    if (strict) {
      toWorker.release();
    }
  }
}
