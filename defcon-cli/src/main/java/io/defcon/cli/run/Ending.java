package io.defcon.cli.run;

import io.defcon.cli.text.Console;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** How far a run has got towards its end, and how long it may still wait. Thread-safe. */
final class Ending {
  private static final long LOOK_NANOS = 500_000_000;

  /** How long a run that has been cut short gets to count its losses. */
  private static final long LAST_NANOS = 10_000_000_000L;

  private final Thread runner = Thread.currentThread();
  private final Console console;
  private final long drainNanos;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean demanded;
  private volatile boolean cutShort;
  private volatile long cutShortAt;
  private volatile boolean over;

  /** On the run's own thread. */
  Ending(Console console, Duration drainTime) {
    this.console = console;
    this.drainNanos = TimeUnit.NANOSECONDS.convert(drainTime);
  }

  /** The run is to take no more input. */
  void stop() {
    stopped.complete(null);
  }

  boolean isStopped() {
    return stopped.isDone();
  }

  void awaitStop() {
    stopped.join();
  }

  /** The same, and from now on it waits only for those that make progress. */
  void demand() {
    demanded = true;
    stop();
    Thread guard = new Thread(this::guard, "defcon-ending");
    guard.setDaemon(true);
    guard.start();
  }

  /** It is to wait for nobody. */
  void cutShort() {
    if (!cutShort) {
      cutShortAt = System.nanoTime();
      cutShort = true;
    }
  }

  boolean isDemanded() {
    return demanded;
  }

  /** Whether to give up on someone who has made no progress for that long. */
  boolean givesUpAfter(long stalledNanos) {
    return cutShort || (demanded && stalledNanos > drainNanos);
  }

  /** The run has ended, on its own thread. */
  synchronized void over() {
    over = true;
    Thread.interrupted();
  }

  /** Each step of closing gives up when it is interrupted. A message that nobody reads cannot. */
  private void guard() {
    while (!over) {
      if (console.stalledNanos() > drainNanos
          || (cutShort && System.nanoTime() - cutShortAt > LAST_NANOS)) {
        Runtime.getRuntime().halt(Run.EXIT_LOST);
      }
      interruptIfCutShort();
      LockSupport.parkNanos(cutShort ? LOOK_NANOS : LOOK_NANOS / 10);
    }
  }

  private synchronized void interruptIfCutShort() {
    if (cutShort && !over) {
      runner.interrupt();
    }
  }
}
