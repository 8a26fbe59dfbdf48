package io.defcon.internal.driver;

import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a simulation's one worker on whichever thread asks, one thread at a time. */
public final class CallerDriver implements Driver {
  private final Dispatcher dispatcher;
  private final Worker worker;
  private final Lock turn = new ReentrantLock();
  private @Nullable Runnable afterTurn;
  private volatile boolean stopped;

  /** Drives the first worker. */
  public CallerDriver(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.worker = dispatcher.workers().get(0);
  }

  /** Runs the queue until it is empty. */
  public void run() {
    takeTurn("run", this::drain);
  }

  /** Runs the queue, then the timers of each instant up to a time that is given in the turn. */
  public void advance(LongSupplier target) {
    takeTurn(
        "Advancing the clock",
        () -> {
          RuntimeClock clock = dispatcher.clock();
          long end = target.getAsLong();
          drain();
          while (worker.alarms().nextDue() <= end && !dispatcher.isClosing()) {
            clock.moveTo(Math.max(clock.nanos(), worker.alarms().nextDue()));
            worker.queueDueAlarms(clock.nanos());
            drain();
          }
          clock.moveTo(end);
        });
  }

  @Override
  public boolean await(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    long nanos = RuntimeClock.nanosOf(timeout);
    takeTurn(
        "Waiting",
        () -> {
          worker.runControls();
          worker.pause();
          boolean more = true;
          while (more && !condition.getAsBoolean()) {
            more = step() && System.nanoTime() - start < nanos;
          }
        });
    return condition.getAsBoolean();
  }

  /** Once a callback has asked to close, the rest of the queue runs under that deadline. */
  private void drain() {
    boolean more = true;
    while (more && afterTurn == null) {
      more = step();
    }
  }

  private boolean step() {
    boolean more = worker.run(1);
    worker.pause();
    return more || !isIdle();
  }

  private void takeTurn(String what, Runnable work) {
    checkOutside(what);
    if (Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")) {
      onPlatformThread(() -> takeTurn(what, work));
      return;
    }
    Runnable after;
    // The caller may be in a callback of another runtime's.
    Runnable resume = UnitThread.slot().suspend();
    turn.lock();
    try {
      worker.occupy();
      work.run();
    } finally {
      worker.vacate();
      resume.run();
      after = afterTurn;
      afterTurn = null;
      turn.unlock();
    }
    if (after != null) {
      after.run();
    }
  }

  /** The JVM does not say what a virtual thread has used, so no callback may run on one. */
  private void onPlatformThread(Runnable work) {
    try {
      UnitThread.runAndWait(this, "defcon-simulation", work);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public boolean isInside() {
    return worker.isCurrent();
  }

  @Override
  public boolean isIdle() {
    return stopped || worker.input().isEmpty();
  }

  @Override
  public void runOutside(Runnable task) {
    afterTurn = task;
  }

  @Override
  public void start(Worker added) {
    throw new IllegalStateException("A simulation has one worker.");
  }

  @Override
  public void stop() {
    takeTurn("Closing", worker.index()::close);
    stopped = true;
  }
}
