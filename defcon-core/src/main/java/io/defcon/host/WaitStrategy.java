package io.defcon.host;

/** What a worker does when it has no work. */
public enum WaitStrategy {
  /** Spins briefly, then sleeps. The default: quick under load, and free when idle. */
  SPIN_THEN_PARK,
  /** Sleeps at once. For a machine with few cores. */
  PARK,
  /** Never sleeps, but lets other threads run. */
  YIELD,
  /** Never sleeps. Each worker takes a whole core. */
  BUSY_SPIN
}
