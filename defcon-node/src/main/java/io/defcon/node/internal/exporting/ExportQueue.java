package io.defcon.node.internal.exporting;

import io.defcon.internal.transfer.BlockingBacklog;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.internal.transfer.SharedEvent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * The work that waits for the exporter's thread. When it is full of events, whatever feeds it
 * waits. Thread-safe, with one consumer.
 */
public final class ExportQueue {
  /** How many jobs may wait before a unit's request for another is refused. */
  static final int MAX_REQUESTS = 500_000;

  private static final int MAX_TAKEN = 256;

  private record Job(Runnable work, Runnable countOut) {}

  private final BlockingBacklog backlog;
  private final Queue<Job> jobs = new ArrayDeque<>();
  private boolean asleep;
  private boolean closed;

  ExportQueue(EventTransfer transfer, int capacity) {
    this.backlog = transfer.blockingBacklog(capacity, null);
  }

  /** On a worker. For a state of an event. */
  void offer(SharedEvent event, int revision, Runnable work) {
    Job job = new Job(work, backlog.add(event, revision));
    if (!add(job)) {
      job.countOut.run();
    }
  }

  /** For what units ask. False if there is no room. */
  synchronized boolean offer(Runnable job) {
    return jobs.size() < MAX_REQUESTS && post(job);
  }

  /** For what the host does. False if this is closed. */
  boolean post(Runnable job) {
    return add(new Job(job, () -> {}));
  }

  private synchronized boolean add(Job job) {
    if (closed) {
      return false;
    }
    jobs.add(job);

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
      Job next = jobs.remove();
      next.countOut.run();
      taken.add(next.work);
    }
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
    jobs.forEach(job -> job.countOut.run());
    jobs.clear();
    return left;
  }
}
