package io.defcon.remote.node;

import io.defcon.internal.border.Border;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * The work that waits for the exporter's thread. When it is full the ports wait. Units never do, so
 * there is room beyond that. Thread-safe, with one consumer.
 */
final class Outbox {
  /** How many more than its capacity it holds before it refuses. */
  static final int SLACK = 500_000;

  private static final int MAX_TAKEN = 256;

  private final Border border;
  private final int capacity;
  private final Queue<Runnable> jobs = new ArrayDeque<>();
  private boolean holding;
  private boolean asleep;
  private boolean closed;

  Outbox(Border border, int capacity) {
    this.border = border;
    this.capacity = capacity;
  }

  /** For what units cause. False if there is no room. */
  synchronized boolean offer(Runnable job) {
    return jobs.size() < (long) capacity + SLACK && post(job);
  }

  /** For what the host does. False if this is closed. */
  synchronized boolean post(Runnable job) {
    if (closed) {
      return false;
    }
    jobs.add(job);
    hold(holding || jobs.size() >= capacity);
    if (asleep) {
      asleep = false;
      notifyAll();
    }
    return true;
  }

  /** The next few, or none. */
  synchronized List<Runnable> take() {
    List<Runnable> taken = new ArrayList<>(Math.min(jobs.size(), MAX_TAKEN));
    while (taken.size() < MAX_TAKEN && !jobs.isEmpty()) {
      taken.add(jobs.remove());
    }
    hold(holding && jobs.size() > capacity / 2);
    return taken;
  }

  /** Waits for a job, up to that long. */
  @SuppressWarnings("WaitNotInLoop") // The caller looks again.
  synchronized void await(Duration timeout) throws InterruptedException {
    if (jobs.isEmpty()) {
      asleep = true;
      TimeUnit.NANOSECONDS.timedWait(this, timeout.toNanos());
    }
  }

  /** Drops the jobs, lets the ports go, and gives how many there were. */
  synchronized int close() {
    int left = jobs.size();
    closed = true;
    jobs.clear();
    hold(false);
    return left;
  }

  private void hold(boolean hold) {
    if (hold != holding) {
      holding = hold;
      border.holdPorts(hold);
    }
  }
}
