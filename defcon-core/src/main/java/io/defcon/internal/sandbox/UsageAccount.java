package io.defcon.internal.sandbox;

import java.time.Duration;

/** The processor time and allocation that one party has been charged. Thread-safe. */
public class UsageAccount {
  /** Whether its callbacks are measured one by one, so that the watchdog's samples do not count. */
  public final boolean exact;

  // Guarded by this.
  private long cpuNanos;
  private long allocated;

  /** Makes an empty one. */
  public UsageAccount(boolean exact) {
    this.exact = exact;
  }

  /** Charges processor time and allocation. */
  public final synchronized void charge(long nanos, long bytes) {
    cpuNanos += nanos;
    allocated += bytes;
  }

  /** The processor time so far. */
  public final synchronized Duration cpuTime() {
    return Duration.ofNanos(cpuNanos);
  }

  /** The allocation so far. */
  public final synchronized long allocatedBytes() {
    return allocated;
  }

  /**
   * The watchdog has found a thread at work for it. Takes what the last collection left, and
   * whether that thread has time to spare.
   */
  public void sampled(long heapBytes, boolean leisure) {}
}
