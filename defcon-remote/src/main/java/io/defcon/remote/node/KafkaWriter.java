package io.defcon.remote.node;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Hands records to Kafka's producer, which buffers, orders and retries them. */
final class KafkaWriter implements Transport.Writer {
  private static final long OUTAGE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Producer<byte[], byte[]> producer;
  private final Topics topics;
  private final int maxRecordBytes;
  private final Incidents incidents;
  private final Siding siding;

  /** A partition's records are answered in order, so the last stands for all. */
  private final Map<String, CompletableFuture<Void>> lastSent = new HashMap<>();

  /** The topics whose right to write has gone since they were last asked about. */
  private final Set<String> withdrawn = ConcurrentHashMap.newKeySet();

  private final AtomicLong unanswered = new AtomicLong();
  private volatile long lastProgress;
  private volatile boolean outageTold;
  private volatile boolean closed;

  KafkaWriter(
      Producer<byte[], byte[]> producer, Topics topics, int maxRecordBytes, Incidents incidents) {
    this.producer = producer;
    this.topics = topics;
    this.maxRecordBytes = maxRecordBytes;
    this.incidents = incidents;
    this.siding = new Siding(incidents);
  }

  @Override
  public int maxRecordBytes() {
    return maxRecordBytes;
  }

  @Override
  public void send(String topic, byte[] record) {
    send(topic, new Siding.Parked(record, new CompletableFuture<>()));
  }

  private void send(String topic, Siding.Parked next) {
    boolean known = !withdrawn.remove(topic) && lastSent.containsKey(topic);
    while (!siding.holds(topic)) {
      Throwable barred = known ? null : topics.prepare(topic);
      if (barred != null) {
        siding.open(topic, barred);
        break;
      }
      if (unanswered.getAndIncrement() == 0) {
        lastProgress = System.nanoTime();
      }
      Exception refusal = offer(topic, next.record(), next.answered());
      if (refusal == null) {
        lastSent.put(topic, next.answered());
        return;
      } else if (refusal instanceof RecordTooLargeException) {
        onAnswer(topic, refusal);
        next.answered().complete(null);
        return;
      }
      unanswered.decrementAndGet();
      if (refusal instanceof TopicAuthorizationException
          || refusal instanceof InvalidTopicException) {
        siding.open(topic, refusal);
        break;
      }
      tellOutage("Kafka takes no record for the topic " + topic + ": " + Incidents.reason(refusal));
      known = false;
      LockSupport.parkNanos(PAUSE_NANOS);
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptException("The node is closing.");
      }
    }
    if (siding.park(topic, next)) {
      lastSent.put(topic, next.answered());
    }
  }

  /** Gives why the producer did not take the record, as when its buffer stayed full. */
  private @Nullable Exception offer(String topic, byte[] record, CompletableFuture<Void> answered) {
    Thread caller = Thread.currentThread();
    AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    try {
      var unused =
          producer.send(
              new ProducerRecord<>(topic, 0, null, record),
              (where, failure) -> {
                if (failure != null && caller.equals(Thread.currentThread())) {
                  refusal.set(failure);
                } else if (!closed) {
                  onAnswer(topic, failure);
                  answered.complete(null);
                }
              });
    } catch (KafkaException e) {
      return e;
    }
    return refusal.get();
  }

  private void onAnswer(String topic, @Nullable Exception failure) {
    lastProgress = System.nanoTime();
    outageTold = false;
    unanswered.decrementAndGet();
    if (failure instanceof TopicAuthorizationException) {
      withdrawn.add(topic);
    }
    if (failure != null) {
      incidents.report(
          Incident.Kind.LOST,
          "Kafka refused a record for the topic "
              + topic
              + " for good: "
              + Incidents.reason(failure)
              + ". Check the topic's settings, and this node's right to write to it.");
    }
  }

  @Override
  public CompletableFuture<Void> acknowledged() {
    return CompletableFuture.allOf(lastSent.values().toArray(new CompletableFuture<?>[0]));
  }

  @Override
  public void check() {
    siding.retry(topic -> topics.prepare(topic) == null, this::send);
    if (unanswered.get() > 0 && System.nanoTime() - lastProgress > OUTAGE_NANOS) {
      tellOutage("Kafka has acknowledged nothing for 10 seconds");
    }
  }

  private void tellOutage(String what) {
    if (!outageTold && !Thread.currentThread().isInterrupted()) {
      outageTold = true;
      incidents.report(
          Incident.Kind.OUTAGE,
          what + ". Events wait, and then the ports will. Check the broker and the settings.");
    }
  }

  @Override
  public long close() {
    closed = true;
    producer.close(Duration.ZERO);
    return unanswered.get() + siding.size();
  }
}
