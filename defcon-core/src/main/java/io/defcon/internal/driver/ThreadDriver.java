package io.defcon.internal.driver;

import com.lmax.disruptor.Sequence;
import io.defcon.host.WaitStrategy;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.sandbox.ThreadGivenUp;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Gives each worker a thread. */
public final class ThreadDriver implements Driver {
  /** Items between two looks at the clock, and two updates of what the ports see. */
  private static final int BATCH = 64;

  private static final long HELD_POLL_NANOS = 1_000_000;
  private static final long FIRST_POLL_NANOS = 10_000;
  private static final long LAST_POLL_NANOS = 500_000;

  private final Dispatcher dispatcher;
  private final WaitStrategy strategy;

  private volatile boolean stopped;

  /** Starts the threads. */
  public ThreadDriver(Dispatcher dispatcher, WaitStrategy strategy) {
    this.dispatcher = dispatcher;
    this.strategy = strategy;
    dispatcher.workers().forEach(this::start);
  }

  @Override
  public void start(Worker worker) {
    worker.threads.start(this::run);
  }

  /** Runs a worker that the calling thread has occupied, and that counts as busy. */
  private void run(Worker worker) {
    Sequence phase = worker.input().phase;
    IdleWait idleWait = new IdleWait(worker.input(), dispatcher.clock(), strategy, () -> stopped);
    while (!stopped) {
      boolean more = true;
      while (more && !stopped) {
        more = runBatch(worker);
        if (worker.threads.leaves()) {
          return;
        }
      }
      phase.incrementAndGet();
      idleWait.await(worker.alarms().nextDue());
      phase.incrementAndGet();
    }
    worker.index().close();
  }

  private boolean runBatch(Worker worker) {
    try {
      if (worker.alarms().nextDue() != Long.MAX_VALUE) {
        worker.queueDueAlarms(dispatcher.clock().nanos());
      }
      if (worker.threads.mustWait()) {
        worker.runControls();
        worker.pause();
        LockSupport.parkNanos(this, HELD_POLL_NANOS);
        return true;
      }
      boolean more = worker.run(worker.home == null ? BATCH : 1);
      worker.pause();
      return more;
    } catch (ThreadGivenUp e) {
      throw e;
    } catch (RuntimeException | Error e) {
      if (e instanceof OutOfMemoryError) {
        dispatcher.watchdog().heap.ranOutWithout(0);
      }
      dispatcher.notifier().fault("A worker failed, and goes on with its next event", e);
      return true;
    }
  }

  @Override
  public boolean isInside() {
    return UnitThread.belongsTo(dispatcher);
  }

  /** Polls, so that the workers pay nothing for the chance that someone is waiting. */
  @Override
  public boolean await(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    long pause = FIRST_POLL_NANOS;
    while (!condition.getAsBoolean()) {
      if (stopped
          || Thread.currentThread().isInterrupted()
          || System.nanoTime() - start >= RuntimeClock.nanosOf(timeout)) {
        return false;
      }
      LockSupport.parkNanos(this, pause);
      pause = Math.min(2 * pause, LAST_POLL_NANOS);
    }
    return true;
  }

  /** Work can hop between threads during one look, so two looks must agree. */
  @Override
  public boolean isIdle() {
    long first = idleStamp();
    return stopped || (first >= 0 && first == idleStamp());
  }

  private long idleStamp() {
    long sum = dispatcher.activity().idleStamp();
    List<Worker> workers = dispatcher.withSides();
    for (int i = 0; i < workers.size() && sum >= 0; i++) {
      boolean empty = workers.get(i).input().isEmpty();
      long phase = workers.get(i).input().phase.get();
      sum = empty && phase % 2 == 0 ? sum + phase : -1;
    }
    return sum;
  }

  @Override
  public void runOutside(Runnable task) {
    Thread closer = new Thread(task, "defcon-close");
    closer.setDaemon(false); // The drain must finish even if the program's last thread ends.
    closer.start();
  }

  @Override
  public void stop() {
    stopped = true;
    dispatcher.withSides().forEach(worker -> worker.input().wake());
  }
}
