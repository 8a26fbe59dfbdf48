package io.defcon.node.internal.kafka;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.node.Incident;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Hands records to Kafka's producer, which buffers, orders and retries them. While Kafka bars one
 * peer's topic, that peer's records wait here and the others go on.
 */
public final class KafkaWriter implements Transport.Writer {
  private static final long OUTAGE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MAX_WAITING_MIB = 16;

  /** How long one peer's full queue may hold up the other peers. */
  private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A peer's records, and what is known of its topic. */
  private final class Route {
    final Peer peer;
    final SendQueue queue;
    String topic = "";
    int recordBytes = maxRecordBytes;
    boolean checked;
    long checkAt = System.nanoTime();
    volatile boolean barTold;
    boolean cutOff;

    Route(Peer peer) {
      this.peer = peer;
      this.queue = new SendQueue(peer, incidents);
    }
  }

  private final Producer<byte[], byte[]> producer;
  private final KafkaTopics topics;
  private final int maxRecordBytes;
  private final IncidentReporter incidents;
  private final int peers;
  private final Map<Peer, Route> routes = new ConcurrentHashMap<>();
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile long lastProgress;
  private volatile boolean outageTold;
  private volatile boolean closed;

  KafkaWriter(
      Producer<byte[], byte[]> producer,
      KafkaTopics topics,
      int maxRecordBytes,
      IncidentReporter incidents,
      int peers) {
    this.producer = producer;
    this.topics = topics;
    this.maxRecordBytes = maxRecordBytes;
    this.incidents = incidents;
    this.peers = peers;
  }

  @Override
  public int maxRecordBytes() {
    return maxRecordBytes;
  }

  @Override
  public int maxRecordBytes(Peer peer) {
    Route route = routes.computeIfAbsent(peer, Route::new);
    isOpen(route);
    return route.recordBytes;
  }

  @Override
  public void send(Peer peer, List<byte[]> records, int events) {
    Route route = routes.computeIfAbsent(peer, Route::new);
    if (awaitRoom(route)) {
      route.queue.add(records, events);
      pump(route);
    } else {
      incidents.loseUnsent(
          events,
          events
              + " events for "
              + peer
              + " were dropped, since Kafka bars the topic "
              + route.topic
              + ", "
              + MAX_WAITING_MIB
              + " MiB are waiting, and the other peers must go on. Let this node write to it.");
    }
  }

  private boolean awaitRoom(Route route) {
    long start = System.nanoTime();
    while (route.queue.waitingBytes() >= (long) MAX_WAITING_MIB << 20 && !closed) {
      route.cutOff |= peers > 1 && !route.checked && System.nanoTime() - start >= LAG_NANOS;
      if (route.cutOff) {
        return false;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
      check();
    }
    route.cutOff = false;
    return true;
  }

  /** Gives the producer what waits, unless the topic is barred. */
  private void pump(Route route) {
    while (route.queue.waitingBytes() > 0 && isOpen(route)) {
      if (!isSending()) {
        lastProgress = System.nanoTime();
      }
      SendQueue.Pending next = route.queue.take();
      if (next == null) {
        return;
      }
      Exception refusal = offer(route, next);
      if (refusal == null) {
        continue;
      }
      route.queue.putBack();
      if (refusal instanceof TopicAuthorizationException
          || refusal instanceof InvalidTopicException
          || refusal instanceof RecordTooLargeException) {
        bar(route, IncidentReporter.reason(refusal));
      } else {
        route.checked = false;
        pause("Kafka takes no record for the topic " + route.topic, refusal);
      }
    }
  }

  /** Whether records can go to the peer's topic now. Waits for as long as Kafka does not answer. */
  private boolean isOpen(Route route) {
    Throwable refusal = route.queue.takeRefusal();
    if (refusal != null) {
      bar(route, IncidentReporter.reason(refusal));
    }
    String topic = route.peer.address.topic();
    if (!topic.equals(route.topic)) {
      // Kafka keeps no order between topics.
      while (route.queue.isSending() && !closed) {
        LockSupport.parkNanos(PAUSE_NANOS);
        checkProgress();
      }
      route.topic = topic;
      route.checked = false;
      route.checkAt = System.nanoTime();
    }
    while (!route.checked && !closed && System.nanoTime() - route.checkAt >= 0) {
      try {
        route.recordBytes = topics.prepare(topic, PATIENCE);
        route.checked = true;
      } catch (KafkaTopics.BarredException e) {
        bar(route, String.valueOf(e.getMessage()));
      } catch (KafkaException e) {
        pause("Kafka does not answer for the topic " + topic, e);
      }
    }
    return route.checked && !closed;
  }

  private void bar(Route route, String why) {
    route.checked = false;
    route.checkAt = System.nanoTime() + RETRY_NANOS;
    if (!route.barTold && !closed) {
      route.barTold = true;
      incidents.report(
          Incident.Kind.OUTAGE,
          "Kafka bars the topic "
              + route.topic
              + ": "
              + why
              + ". The events for "
              + route.peer
              + " wait. Check the topic's settings, and this node's right to write to it.");
    }
  }

  /** Gives why the producer did not take the record, as when its buffer stayed full. */
  private @Nullable Exception offer(Route route, SendQueue.Pending pending) {
    Thread caller = Thread.currentThread();
    AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    try {
      var unused =
          producer.send(
              new ProducerRecord<>(route.topic, 0, null, pending.record),
              (where, failure) -> {
                if (failure != null && caller.equals(Thread.currentThread())) {
                  refusal.set(failure);
                } else if (failure == null || !closed) {
                  onAnswer(route, pending, failure);
                }
              });
    } catch (KafkaException | IllegalStateException e) {
      return e; // The second is from a producer that has been closed.
    }
    return refusal.get();
  }

  private void onAnswer(Route route, SendQueue.Pending pending, @Nullable Exception failure) {
    lastProgress = System.nanoTime();
    outageTold = false;
    if (failure == null) {
      route.barTold = false;
      acknowledged.incrementAndGet();
    }
    route.queue.answer(pending, failure);
  }

  @Override
  public CompletableFuture<Void> answered() {
    return CompletableFuture.allOf(
        routes.values().stream()
            .map(route -> route.queue.settled())
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void check() {
    routes.values().forEach(this::pump);
    checkProgress();
  }

  private void checkProgress() {
    if (System.nanoTime() - lastProgress > OUTAGE_NANOS && isSending()) {
      tellOutage("Kafka has acknowledged nothing for 10 seconds");
    }
  }

  private boolean isSending() {
    return routes.values().stream().anyMatch(route -> route.queue.isSending());
  }

  private void pause(String what, Exception why) {
    tellOutage(what + ": " + IncidentReporter.reason(why));
    LockSupport.parkNanos(closed ? 0 : PAUSE_NANOS);
  }

  private void tellOutage(String what) {
    if (!outageTold && !closed) {
      outageTold = true;
      incidents.report(
          Incident.Kind.OUTAGE,
          what + ". Events wait, and then the ports will. Check the broker and the settings.");
    }
  }

  @Override
  public long acknowledged() {
    return acknowledged.get();
  }

  @Override
  public void close() {
    closed = true;
    topics.close();
    producer.close(Duration.ZERO);
  }

  @Override
  public long unanswered() {
    return routes.values().stream().mapToLong(route -> route.queue.events()).sum();
  }
}
