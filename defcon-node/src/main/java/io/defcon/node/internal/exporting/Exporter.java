package io.defcon.node.internal.exporting;

import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.context.Incidents;
import io.defcon.node.internal.context.Loop;
import io.defcon.node.internal.history.Crossing;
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

  private final Incidents incidents;
  private final Transport.Writer writer;
  private final Outbox outbox;
  private final List<Link> links;
  private final AtomicLong exported = new AtomicLong();
  private final Loop loop = new Loop("export", this::turn);
  private long lastFlush = System.nanoTime();
  private int jobsSinceFlush;
  private boolean busy;

  public Exporter(
      Common common, Transport.Writer writer, long epoch, Duration lifetime, int buffer) {
    this.incidents = common.incidents();
    this.writer = writer;
    this.outbox = new Outbox(common.border(), buffer);
    this.links =
        common.peers().stream()
            .map(peer -> new Link(common, peer, writer, epoch, lifetime))
            .toList();
  }

  public void start() {
    loop.start(incidents);
  }

  /** A worker. Takes a state that a peer may be owed. */
  public void offer(SharedEvent event, int revision) {
    Crossing crossing = revision == 0 ? Crossing.of(event) : null;
    if (crossing == null || !crossing.imported) {
      outbox.offer(event, revision, () -> export(event, revision));
    }
  }

  /** Any thread. Queues a job that a unit has caused. */
  void offer(Runnable job) {
    if (!outbox.offer(job) && !loop.isStopping()) {
      incidents.loseUnsent(
          1,
          Outbox.MAX_REQUESTS
              + " jobs are waiting for Kafka, so a unit's delegation was not sent. Bring Kafka back.");
    }
  }

  /** Any thread. Queues a job of the host's for one peer. False if the node is closed. */
  public boolean post(Peer peer, Consumer<Link> job) {
    return outbox.post(() -> job.accept(link(peer)));
  }

  /** For a job. */
  Link link(Peer peer) {
    return links.get(peer.index);
  }

  /** The states that have gone into records, once for each peer. */
  public long exported() {
    return exported.get();
  }

  /** Any other thread. Waits until Kafka has answered for all that has been queued. */
  public boolean flush(Duration timeout) {
    CompletableFuture<CompletableFuture<Void>> sent = new CompletableFuture<>();
    boolean open =
        outbox.post(
            () -> {
              flushLinks();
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
    outbox.post(
        () -> {
          try {
            flushLinks();
          } finally {
            counted.complete(null);
          }
        });
    counted.completeOnTimeout(null, COUNTING_SECONDS, TimeUnit.SECONDS).join();
    loop.stop(Thread::interrupt);
    long events = outbox.close() + writer.unanswered();
    if (events > 0) {
      incidents.loseUnsent(
          events,
          "The node closed before Kafka had acknowledged "
              + events
              + " events. Check the broker, and flush before closing.");
    }
  }

  private void turn() throws InterruptedException {
    List<Runnable> jobs = outbox.take();
    jobs.forEach(loop::guard);
    jobsSinceFlush += jobs.size();
    if ((busy || !jobs.isEmpty()) && System.nanoTime() - lastFlush < MAX_WAIT_NANOS) {
      if (jobs.isEmpty()) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      return;
    }
    boolean sent = flushLinks();
    writer.check();
    if (jobs.isEmpty() && sent) {
      LockSupport.parkNanos(PAUSE_NANOS);
    } else if (jobs.isEmpty()) {
      outbox.await(IDLE);
      lastFlush = System.nanoTime();
    }
  }

  private boolean flushLinks() {
    boolean sent = false;
    for (Link link : links) {
      sent |= link.flush();
    }
    lastFlush = System.nanoTime();
    busy = jobsSinceFlush >= BUSY_JOBS;
    jobsSinceFlush = 0;
    return sent;
  }

  /** The states of an event meet where it was published, so none goes round in circles. */
  private void export(SharedEvent event, int revision) {
    Crossing crossing = Crossing.of(event);
    for (Link link : links) {
      boolean owed = crossing == null || !crossing.imported || crossing.peer.equals(link.peer);
      if (owed && !link.peer.exports.isEmpty() && link.export(event, revision)) {
        exported.incrementAndGet();
      }
    }
  }
}
