package io.defcon.node.internal.exporting;

import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.context.NodeThread;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.trust.Peer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The thread that judges, writes and sends, in the order in which things happened. */
public final class Exporter {
  /** How long a record that is not full may wait, while there is more to do. */
  private static final long MAX_WAIT_NANOS = 10_000_000;

  /** After a send of this many, more are expected, and a request to Kafka is worth the wait. */
  private static final int BUSY_JOBS = 256;

  /** After a send, so that the next record has more in it and the worker wakes nobody. */
  private static final long PAUSE_NANOS = 200_000;

  private static final Duration IDLE = Duration.ofSeconds(1);

  private static final long COUNTING_SECONDS = 10;

  private final IncidentReporter incidents;
  private final Transport.Writer writer;
  private final ExportQueue queue;
  private final List<PeerSender> senders;
  private final AtomicLong exported = new AtomicLong();
  private final NodeThread thread;
  private long lastFlush = System.nanoTime();
  private int jobsSinceFlush;
  private boolean busy;

  public Exporter(
      NodeContext node, Transport.Writer writer, long epoch, Duration lifetime, int buffer) {
    this.incidents = node.incidents();
    this.thread = new NodeThread("export", node.incidents(), this::turn);
    this.writer = writer;
    this.queue = new ExportQueue(node.transfer(), buffer);
    this.senders =
        node.peers().stream()
            .map(peer -> new PeerSender(node, peer, writer, epoch, lifetime))
            .toList();
  }

  public void start() {
    thread.start();
  }

  /** A worker. Takes a state that a peer may be owed. */
  public void offer(SharedEvent event, int revision) {
    CrossedEvent crossed = revision == 0 ? CrossedEvent.of(event) : null;
    if (crossed == null || !crossed.imported) {
      queue.offer(event, revision, () -> export(event, revision));
    }
  }

  /** Any thread. Queues a job that a unit has caused. */
  void offer(Runnable job) {
    if (!queue.offer(job) && !thread.isStopping()) {
      incidents.loseUnsent(
          1,
          ExportQueue.MAX_REQUESTS
              + " jobs are waiting for Kafka, so a unit's delegation was not sent. Bring Kafka back.");
    }
  }

  /** Any thread. Queues a job of the host's for one peer. False if the node is closed. */
  public boolean post(Peer peer, Consumer<PeerSender> job) {
    return queue.post(() -> job.accept(sender(peer)));
  }

  /** For a job. */
  PeerSender sender(Peer peer) {
    return senders.get(peer.index);
  }

  /** The states that have gone into records, once for each peer. */
  public long exported() {
    return exported.get();
  }

  /** Any other thread. Waits until Kafka has answered for all that has been queued. */
  public boolean flush(Duration timeout) {
    CompletableFuture<CompletableFuture<Void>> sent = new CompletableFuture<>();
    boolean open =
        queue.post(
            () -> {
              flushSenders();
              sent.complete(writer.answered());
            });
    try {
      if (open) {
        sent.thenCompose(acknowledged -> acknowledged)
            .get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
      }
      return open;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** Flushes until Kafka has answered, or for as long as there is progress within that time. */
  public boolean drain(Duration patience) {
    for (long before = -1; progress() != before && !Thread.currentThread().isInterrupted(); ) {
      before = progress();
      if (flush(patience)) {
        return true;
      }
    }
    return false;
  }

  /** Any thread. Grows as events are written, and as Kafka acknowledges them. */
  private long progress() {
    return exported.get() + writer.acknowledged();
  }

  /** Ends the thread, and reports what Kafka has not acknowledged. */
  public void close() {
    writer.close();
    // What still waits is judged as ever, so that the count is of what the peers were owed.
    CompletableFuture<Void> counted = new CompletableFuture<>();
    queue.post(
        () -> {
          try {
            flushSenders();
          } finally {
            counted.complete(null);
          }
        });
    counted.completeOnTimeout(null, COUNTING_SECONDS, TimeUnit.SECONDS).join();
    thread.stop(Thread::interrupt);
    long events = queue.close() + writer.unanswered();
    if (events > 0) {
      incidents.loseUnsent(
          events,
          "The node closed before Kafka had acknowledged "
              + events
              + " events. Check the broker, and flush before closing.");
    }
  }

  private void turn() throws InterruptedException {
    List<Runnable> jobs = queue.take();
    jobs.forEach(thread::guard);
    jobsSinceFlush += jobs.size();
    if ((busy || !jobs.isEmpty()) && System.nanoTime() - lastFlush < MAX_WAIT_NANOS) {
      if (jobs.isEmpty()) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      return;
    }
    boolean sent = flushSenders();
    writer.check();
    if (jobs.isEmpty() && sent) {
      LockSupport.parkNanos(PAUSE_NANOS);
    } else if (jobs.isEmpty()) {
      queue.await(IDLE);
      lastFlush = System.nanoTime();
    }
  }

  private boolean flushSenders() {
    boolean sent = false;
    for (PeerSender sender : senders) {
      sent |= sender.flush();
    }
    lastFlush = System.nanoTime();
    busy = jobsSinceFlush >= BUSY_JOBS;
    jobsSinceFlush = 0;
    return sent;
  }

  /** The states of an event meet where it was published, so none goes round in circles. */
  private void export(SharedEvent event, int revision) {
    CrossedEvent crossed = CrossedEvent.of(event);
    for (PeerSender sender : senders) {
      boolean owed = crossed == null || !crossed.imported || crossed.peer.equals(sender.peer);
      if (owed && !sender.peer.exports.isEmpty() && sender.export(event, revision)) {
        exported.incrementAndGet();
      }
    }
  }
}
