package io.defcon.internal.queue;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Consumer;

/** Starts, cancellations and the like, which a worker runs before it takes another event. */
public final class ControlQueue {
  /** A thread that posts without end must not keep the events waiting for ever. */
  private static final int MAX_GENERATIONS = 16;

  private static final long TASK = 1L << Integer.SIZE;
  private static final AtomicLongFieldUpdater<ControlQueue> UNFINISHED =
      AtomicLongFieldUpdater.newUpdater(ControlQueue.class, "unfinished");

  @SuppressWarnings("UnnecessaryLambda") // It is known by its identity.
  private static final Runnable END_OF_GENERATION = () -> {};

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> followUps = new ArrayDeque<>(2);

  /** The controls that have not finished, plus {@link #TASK} for each such task in a queue. */
  private volatile long unfinished;

  private boolean running;

  /** A task that waits among the events, and that the worker reports as {@link #finished}. */
  public record Counted(Runnable task) {}

  /** Any thread. */
  public void add(Runnable control) {
    // Counted first, so that the count never hides a control that is waiting.
    count(1);
    queue.add(control);
  }

  /** Any thread. A control counts until it has finished. */
  public boolean isEmpty() {
    return (int) unfinished == 0;
  }

  /** Any thread. Whether the worker has made every subscription that a control or a task owes. */
  public boolean isSettled() {
    return unfinished == 0;
  }

  /** Any thread. Counts a task that is about to be queued. */
  public Counted count(Runnable task) {
    count(TASK);
    return new Counted(task);
  }

  public void finished() {
    count(-TASK);
  }

  /** The worker. Unlike a control, this is never put off until after an event. */
  public void followUp(Runnable work) {
    count(1);
    followUps.add(work);
  }

  public void run(Consumer<Runnable> runner) {
    runFollowUps(runner);
    for (int generation = 0; generation < MAX_GENERATIONS && !isEmpty(); generation++) {
      queue.add(END_OF_GENERATION);
      for (Runnable next = queue.remove(); next != END_OF_GENERATION; next = queue.remove()) {
        runOne(next, runner);
        runFollowUps(runner);
      }
    }
  }

  private void runFollowUps(Consumer<Runnable> runner) {
    for (Runnable next = followUps.poll(); next != null; next = followUps.poll()) {
      runOne(next, runner);
    }
  }

  private void runOne(Runnable control, Consumer<Runnable> runner) {
    running = true;
    runner.accept(control);
    running = false;
    count(-1);
  }

  /** Puts the count right if the worker's last thread was given up in a control. */
  public void recover() {
    if (running) {
      running = false;
      queue.remove(END_OF_GENERATION);
      count(-1);
    }
  }

  private void count(long change) {
    UNFINISHED.addAndGet(this, change);
  }
}
