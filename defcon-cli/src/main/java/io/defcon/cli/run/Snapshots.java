package io.defcon.cli.run;

import io.defcon.host.UnitHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Snapshots units on a timer, so that a restart has a recent state to begin from. */
final class Snapshots implements AutoCloseable {
  private final List<Thread> threads = new ArrayList<>();

  /** Each has a thread, so that one which is slow to answer holds up no other. */
  void begin(UnitHandle unit, Duration period) {
    Thread thread = new Thread(() -> repeat(unit, period), "defcon-snapshots");
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private static void repeat(UnitHandle unit, Duration period) {
    try {
      while (true) {
        Thread.sleep(period.toMillis());
        try {
          unit.snapshot();
        } catch (IllegalStateException e) {
          // It is down, or has thrown and been reported. Its last snapshot stands.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }
}
