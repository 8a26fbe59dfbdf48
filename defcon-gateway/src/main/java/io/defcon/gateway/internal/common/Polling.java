package io.defcon.gateway.internal.common;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** For closing, where nothing signals and nothing is in a hurry. An interrupt ends each wait. */
public final class Polling {
  private static final Duration POLL = Duration.ofMillis(2);

  private Polling() {}

  public static void until(BooleanSupplier done, Duration patience) {
    until(done, () -> 0, patience);
  }

  /** The patience begins anew whenever {@code progress} changes. */
  public static void until(BooleanSupplier done, LongSupplier progress, Duration patience) {
    long since = System.nanoTime();
    long seen = progress.getAsLong();
    while (!done.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      long latest = progress.getAsLong();
      if (latest != seen) {
        seen = latest;
        since = System.nanoTime();
      } else if (Duration.ofNanos(System.nanoTime() - since).compareTo(patience) >= 0) {
        return;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
