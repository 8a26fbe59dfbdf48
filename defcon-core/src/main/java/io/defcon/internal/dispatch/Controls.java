package io.defcon.internal.dispatch;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Starts, cancellations and the like, which a worker runs before it takes another event. */
final class Controls {
  /** A child that starts a child, without end, must not keep the events waiting for ever. */
  private static final int MAX_GENERATIONS = 16;

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();

  /** Any thread. */
  void add(Runnable control) {
    queue.add(control);
    size.incrementAndGet();
  }

  /** Any thread. A control counts until it has finished. */
  boolean isEmpty() {
    return size.get() == 0;
  }

  void run(Consumer<Runnable> runner) {
    for (int generation = 0; generation < MAX_GENERATIONS && !isEmpty(); generation++) {
      // A sender that has queued but not yet counted may stand before one that has done both, so
      // the generation ends at a mark and not after a count.
      Runnable mark = () -> {};
      queue.add(mark);
      for (Runnable next = queue.remove(); next != mark; next = queue.remove()) {
        runner.accept(next);
        size.decrementAndGet();
      }
    }
  }
}
