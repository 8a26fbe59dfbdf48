package io.defcon.internal.driver;

import io.defcon.host.WaitStrategy;
import io.defcon.internal.dispatch.WorkerInput;
import io.defcon.internal.timer.RuntimeClock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** How one worker's thread waits for work. */
final class IdleWait {
  private static final long SHORT_SPIN_NANOS = 200_000;

  /** While input comes at shorter gaps than this, it is spared the cost of waking a thread. */
  private static final long LONG_SPIN_NANOS = 2_000_000;

  private static final long YIELD_NANOS = 2_000;

  private final WorkerInput input;
  private final RuntimeClock clock;
  private final WaitStrategy strategy;
  private final BooleanSupplier stopped;

  private long spinNanos = SHORT_SPIN_NANOS;

  IdleWait(WorkerInput input, RuntimeClock clock, WaitStrategy strategy, BooleanSupplier stopped) {
    this.input = input;
    this.clock = clock;
    this.strategy = strategy;
    this.stopped = stopped;
  }

  /** Returns when there is work, or at a time. */
  @SuppressWarnings("ThreadPriorityCheck")
  void await(long due) {
    long start = clock.nanos();
    long parkAt = strategy == WaitStrategy.SPIN_THEN_PARK ? start + spinNanos : start;
    long yieldAt = start + YIELD_NANOS;
    long now = start;
    for (; !input.isReady() && now < due && !stopped.getAsBoolean(); now = clock.nanos()) {
      if (strategy == WaitStrategy.YIELD || (now < parkAt && now >= yieldAt)) {
        // The system may have put this thread on the core of the very thread that it waits for.
        Thread.yield();
        yieldAt = now + YIELD_NANOS;
      } else if (strategy == WaitStrategy.BUSY_SPIN || now < parkAt) {
        Thread.onSpinWait();
      } else {
        park(due - now);
      }
    }
    spinNanos = now < due && now - start < LONG_SPIN_NANOS ? LONG_SPIN_NANOS : SHORT_SPIN_NANOS;
  }

  private void park(long nanos) {
    input.sleeper = Thread.currentThread();
    // An interrupt that a trusted unit left behind would turn parking into spinning.
    if (!Thread.interrupted() && input.isEmpty() && !stopped.getAsBoolean()) {
      LockSupport.parkNanos(this, nanos);
    }
    input.sleeper = null;
  }
}
