package io.defcon.internal.sandbox;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The processor time and allocation that one party has been charged. Thread-safe. */
public class UsageAccount {
  /** Whether its callbacks are measured one by one, so that the watchdog's samples do not count. */
  public final boolean exact;

  private final AtomicLong cpuNanos = new AtomicLong();
  private final AtomicLong allocated = new AtomicLong();

  /** Makes an empty one. */
  public UsageAccount(boolean exact) {
    this.exact = exact;
  }

  /** Charges processor time and allocation. */
  public final void charge(long nanos, long bytes) {
    cpuNanos.addAndGet(nanos);
    allocated.addAndGet(bytes);
  }

  /** The processor time so far. */
  public final Duration cpuTime() {
    return Duration.ofNanos(cpuNanos.get());
  }

  /** The allocation so far. */
  public final long allocatedBytes() {
    return allocated.get();
  }

  /** The watchdog has found a thread at work for it. Takes what the last collection left. */
  public void sampled(long heapBytes) {}
}
