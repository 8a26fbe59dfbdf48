package io.defcon.internal.dispatch;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Starts, cancellations and the like, which a worker runs before it takes another event. */
final class Controls {
  /** A thread that posts without end must not keep the events waiting for ever. */
  private static final int MAX_GENERATIONS = 16;

  @SuppressWarnings("UnnecessaryLambda") // It is known by its identity.
  private static final Runnable END_OF_GENERATION = () -> {};

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private final Queue<Runnable> followUps = new ArrayDeque<>(2);
  private final AtomicInteger unsettled;
  private boolean running;

  /** Takes a wider count that each control is to be in until it has finished. */
  Controls(AtomicInteger unsettled) {
    this.unsettled = unsettled;
  }

  /** Any thread. */
  void add(Runnable control) {
    // Counted first, so that the count never hides a control that is waiting.
    count(1);
    queue.add(control);
  }

  /** Any thread. A control counts until it has finished. */
  boolean isEmpty() {
    return size.get() == 0;
  }

  /** The worker. Unlike a control, this is never put off until after an event. */
  void followUp(Runnable work) {
    count(1);
    followUps.add(work);
  }

  void run(Consumer<Runnable> runner) {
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
  void recover() {
    if (running) {
      running = false;
      queue.remove(END_OF_GENERATION);
      count(-1);
    }
  }

  private void count(int change) {
    unsettled.addAndGet(change);
    size.addAndGet(change);
  }
}
