package io.defcon.gateway.internal.auth;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Lets a few jobs run at once, in the order that they came. One that waits holds no thread. */
public final class ConcurrencyLimiter {
  // Guarded by this.
  private final Deque<Runnable> waiting = new ArrayDeque<>(1);
  private int free;

  public ConcurrencyLimiter(int width) {
    free = width;
  }

  /** Runs a job here and now, or later on one of these threads. It must {@link #leave} once. */
  public void enter(Executor threads, Runnable job) {
    synchronized (this) {
      if (free == 0) {
        waiting.add(() -> threads.execute(job));
        return;
      }
      free--;
    }
    job.run();
  }

  public void leave() {
    Runnable next;
    synchronized (this) {
      next = waiting.poll();
      if (next == null) {
        free++;
        return;
      }
    }
    try {
      next.run();
    } catch (RejectedExecutionException e) {
      // The server has stopped, and closed every connection.
    }
  }
}
