package io.defcon.internal.queue;

/**
 * Measures how fast one queue is worked off, so that no more need be accepted for it than could be
 * delivered in a few seconds. Thread-safe.
 */
public final class DrainRate {
  private static final double AHEAD_NANOS = 4e9;
  private static final long WINDOW_NANOS = 250_000_000;

  /** A queue may always have this many events. */
  private static final int LEAST_REACH = 64;

  private static final int FIRST_REACH = 256;

  /** With fewer, its consumer may be waiting for work, which says nothing of its speed. */
  private static final int BUSY = 16;

  private volatile boolean measuring;

  // Guarded by this.
  private double reach = FIRST_REACH;
  private long since;
  private long takenThen;

  /** How far its feeders are ahead, where 1 is as far as they should get. Ask it often. */
  public double lead(long waiting, long taken) {
    return waiting < BUSY && !measuring ? 0 : waiting / measure(waiting >= BUSY, taken);
  }

  private synchronized double measure(boolean busy, long taken) {
    long now = System.nanoTime();
    if (measuring && busy && now - since < WINDOW_NANOS) {
      return reach;
    } else if (measuring) {
      double found = (taken - takenThen) * AHEAD_NANOS / Math.max(1, now - since);
      // One pause of the JVM's does not make a consumer slow.
      reach = Math.max(LEAST_REACH, Math.max(found, busy ? reach / 4 : reach));
    }
    measuring = busy;
    since = now;
    takenThen = taken;
    return reach;
  }
}
