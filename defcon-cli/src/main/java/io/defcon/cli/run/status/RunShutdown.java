package io.defcon.cli.run.status;

import io.defcon.cli.text.CommandConsole;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How far a run has got towards its end. Its guard halts the JVM if that takes too long.
 * Thread-safe.
 */
public final class RunShutdown {
  static final int EXIT_FAILED = 1;
  static final int EXIT_LOST = 3;

  private static final long LOOK_NANOS = 500_000_000;

  /**
   * How long a run gets to count its losses once it is cut short, or has drained with a full heap.
   */
  private static final long LAST_NANOS = 10_000_000_000L;

  private final Thread runner = Thread.currentThread();
  private final CommandConsole console;
  private final long drainNanos;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final Semaphore alarm = new Semaphore(0);
  private volatile boolean demanded;
  private volatile boolean cutShort;
  private volatile long cutShortAt;
  private volatile boolean heapFull;
  private volatile long heapFullAt;
  private volatile boolean over;

  /** On the run's own thread. The guard starts now, since a full heap has no room for a thread. */
  public RunShutdown(CommandConsole console, Duration drainTime) {
    this.console = console;
    this.drainNanos = TimeUnit.NANOSECONDS.convert(drainTime);
    Thread guard = new Thread(this::guard, "defcon-shutdown");
    guard.setDaemon(true);
    guard.start();
  }

  /** The run is to take no more input. */
  public void stop() {
    stopped.complete(null);
  }

  public boolean isStopped() {
    return stopped.isDone();
  }

  public void awaitStop() {
    stopped.join();
  }

  /** The same, and from now on it waits only for those that make progress. */
  public void demand() {
    demanded = true;
    stop();
    alarm.release();
  }

  /** The run has its drain time to end in. It allocates nothing. */
  void heapFull() {
    if (!heapFull) {
      heapFullAt = System.nanoTime();
      heapFull = true;
      alarm.release();
    }
  }

  /** It is to wait for nobody. */
  public void cutShort() {
    if (!cutShort) {
      cutShortAt = System.nanoTime();
      cutShort = true;
    }
  }

  public boolean isDemanded() {
    return demanded;
  }

  /** Whether to give up on someone who has made no progress for that long. */
  public boolean givesUpAfter(long stalledNanos) {
    return cutShort || (demanded && stalledNanos > drainNanos);
  }

  /** The run has ended, on its own thread. */
  public synchronized void over() {
    over = true;
    alarm.release();
    Thread.interrupted();
  }

  /** Each step of closing gives up when it is interrupted. A message that nobody reads cannot. */
  private void guard() {
    alarm.acquireUninterruptibly();
    while (!over) {
      if ((demanded && console.stalledNanos() > drainNanos)
          || (cutShort && System.nanoTime() - cutShortAt > LAST_NANOS)) {
        Runtime.getRuntime().halt(EXIT_LOST);
      } else if (heapFull && System.nanoTime() - heapFullAt - LAST_NANOS > drainNanos) {
        Runtime.getRuntime().halt(EXIT_FAILED);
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
