package io.defcon.internal.dispatch;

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
  private boolean running;

  /** Any thread. */
  void add(Runnable control) {
    // Counted first, so that the count never hides a control that is waiting.
    size.incrementAndGet();
    queue.add(control);
  }

  /** Any thread. A control counts until it has finished. */
  boolean isEmpty() {
    return size.get() == 0;
  }

  void run(Consumer<Runnable> runner) {
    for (int generation = 0; generation < MAX_GENERATIONS && !isEmpty(); generation++) {
      queue.add(END_OF_GENERATION);
      for (Runnable next = queue.remove(); next != END_OF_GENERATION; next = queue.remove()) {
        running = true;
        runner.accept(next);
        running = false;
        size.decrementAndGet();
      }
    }
  }

  /** Puts the count right if the worker's last thread was given up in a control. */
  void recover() {
    if (running) {
      running = false;
      queue.remove(END_OF_GENERATION);
      size.decrementAndGet();
    }
  }
}
