package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.backpressure.BackPressure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts, ends and replaces the thread of one worker. A simulation's worker has none of its own.
 */
public final class WorkerThread {
  private final Worker worker;
  private final String name;

  /** What each of its threads runs. Null in a simulation. */
  @Nullable Consumer<Worker> loop;

  /** What the thread does as it ends, once it has been asked to. Used on the worker. */
  private @Nullable Runnable onLeaving;

  WorkerThread(Worker worker, String name) {
    this.worker = worker;
    this.name = name;
  }

  /** Any thread. Whether another thread can take the worker over. */
  public boolean canChange() {
    return loop != null;
  }

  /** The watchdog. Gives the worker to a new thread, which runs {@code first} and then goes on. */
  public void replace(Thread stuck, Runnable first) {
    withdrawFrom(stuck, name, () -> goOn(first));
  }

  /** The watchdog. Runs {@code then} on a new thread, once the stuck one is clear of the worker. */
  public void withdrawFrom(Thread stuck, String newName, Runnable then) {
    if (worker.thread() == stuck) {
      worker.setThread(null);
    }
    ThreadHandover.begin(worker.dispatcher(), newName, stuck, then);
  }

  /** Starts its first thread. */
  public void start(Consumer<Worker> workerLoop) {
    loop = workerLoop;
    start();
  }

  /** Starts a thread, which goes on where the last left off, if there was one. */
  void start() {
    worker.setThread(null);
    worker.dispatcher().newThread(name, () -> goOn(() -> {})).start();
  }

  /** Has the thread end after the present item, and do something last. */
  void stop(Runnable last) {
    onLeaving = last;
  }

  /** Between two batches. Whether back-pressure lets the worker take no item now. */
  public boolean mustWait() {
    BackPressure backPressure = worker.dispatcher().backPressure;
    Worker home = worker.home;
    // A home that is held takes nothing, and may be waiting for this very worker.
    return backPressure.holdsWorker(worker)
        || (home != null
            && ((worker.outbox.isAheadOf(home) && !backPressure.holdsWorker(home))
                || backPressure.holds(requireNonNull(worker.input().dedicated).tenant)));
  }

  /** Between two batches. True if the calling thread is no longer the worker. */
  public boolean leaves() {
    Runnable last = onLeaving;
    if (last != null) {
      onLeaving = null;
      worker.setThread(null);
      last.run();
    }
    return last != null;
  }

  private void goOn(Runnable first) {
    worker.occupy();
    worker.takeOver(first);
    requireNonNull(loop).accept(worker);
  }
}
