package io.defcon.gateway;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** For closing, where nothing signals and nothing is in a hurry. */
final class Waiting {
  private static final Duration POLL = Duration.ofMillis(2);

  private Waiting() {}

  static void until(BooleanSupplier done, Duration patience) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()
        && System.nanoTime() - start < patience.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
