package io.defcon.node.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.remote.node.Incident;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Reads the first partition of a node's topic. It joins no group and commits nothing, so there is
 * no rebalance, and the broker has no say in where a restart begins.
 */
public final class KafkaReader implements Transport.Reader {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A consumer that cannot reach its broker is as quiet as one that has nothing to read. */
  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A fetch can fail once for the network's sake. */
  private static final int TRIES = 3;

  private static final String CODEC_CURE =
      "It is compressed. Set the topic's compression.type to producer, and restart the node with"
          + " the codec's jar (lz4-java, snappy-java or zstd-jni) on its class path.";

  private final Consumer<byte[], byte[]> consumer;
  private final KafkaTopics topics;
  private final TopicPartition partition;
  private final IncidentReporter incidents;
  private long lastHeard = System.nanoTime() - PROBE_NANOS;
  private long resumedAt = -1;
  private int failures;
  private boolean found;
  private boolean outageTold;
  private volatile boolean woken;

  KafkaReader(
      Consumer<byte[], byte[]> consumer,
      KafkaTopics topics,
      String topic,
      IncidentReporter incidents) {
    this.consumer = consumer;
    this.topics = topics;
    this.partition = new TopicPartition(topic, 0);
    this.incidents = incidents;
    consumer.assign(List.of(partition));
  }

  @Override
  public void resume(long offset) {
    resumedAt = offset;
    seek(offset - 1);
  }

  private void seek(long offset) {
    if (offset < 0) {
      consumer.seekToBeginning(List.of(partition));
    } else {
      consumer.seek(partition, offset);
    }
  }

  @Override
  public void poll(Transport.Taker taker) {
    attempt(
        taker,
        () -> {
          probe();
          return offer(taker);
        });
  }

  @Override
  public boolean drain(Transport.Taker taker) {
    return attempt(
        taker,
        () -> {
          if (!exists()) {
            return true;
          }
          long end =
              requireNonNull(consumer.endOffsets(List.of(partition), PATIENCE).get(partition));
          heard();
          while (consumer.position(partition, PATIENCE) < end) {
            if (!offer(taker)) {
              return false;
            }
          }
          return true;
        });
  }

  /** A topic that this node may no longer read must not hold up the one that it may. */
  private boolean exists() {
    try {
      return !consumer.partitionsFor(partition.topic(), PATIENCE).isEmpty();
    } catch (TopicAuthorizationException e) {
      tellOutage(e);
      return false;
    }
  }

  private boolean attempt(Transport.Taker taker, BooleanSupplier reading) {
    try {
      return reading.getAsBoolean();
    } catch (WakeupException e) {
      // The node is closing.
    } catch (OffsetOutOfRangeException e) {
      passGap(requireNonNull(e.offsetOutOfRangePartitions().get(partition)), taker);
    } catch (KafkaException e) {
      tellOutage(e);
      LockSupport.parkNanos(POLL.toNanos());
    }
    return false;
  }

  /** False if there was no record, or it was not taken. */
  private boolean offer(Transport.Taker taker) {
    ConsumerRecords<byte[], byte[]> records = fetch(taker);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      boolean taken = false;
      try {
        taken = taker.take(record.offset(), requireNonNullElse(record.value(), new byte[0]));
      } finally {
        if (!taken) {
          consumer.seek(partition, record.offset());
        }
      }
      if (!taken) {
        return false;
      }
    }
    return !records.isEmpty();
  }

  private void passGap(long offset, Transport.Taker taker) {
    if (offset == resumedAt - 1) {
      seek(resumedAt); // That record had been read, so nothing is missing yet.
    } else {
      incidents.miss(
          1,
          "The topic no longer has offset "
              + offset
              + ": its retention ran out, or it was cut or made anew. Reading goes on from its"
              + " start. Let Kafka keep records for longer than a node is ever down.");
      seek(-1);
      taker.startOver();
    }
    resumedAt = -1;
  }

  private void probe() {
    if (System.nanoTime() - lastHeard >= PROBE_NANOS) {
      if (!found) {
        try {
          topics.prepare(partition.topic(), PATIENCE);
        } catch (KafkaTopics.BarredException | KafkaException e) {
          // Reading needs less than writing, and the consumer reports what it lacks.
        }
      }
      found = false;
      consumer.endOffsets(List.of(partition), PATIENCE);
      heard();
    }
  }

  private ConsumerRecords<byte[], byte[]> fetch(Transport.Taker taker) {
    try {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
      if (!records.isEmpty()) {
        failures = 0;
        heard();
      }
      return records;
    } catch (KafkaException | OutOfMemoryError | LinkageError e) {
      // Faults of the broker, the network and the settings have classes of their own.
      if (e instanceof KafkaException && !isOfARecord(e)) {
        throw e;
      }
      passUnreadable(e, taker);
      return ConsumerRecords.empty();
    }
  }

  private static boolean isOfARecord(Throwable failure) {
    return failure.getClass() == KafkaException.class
        || failure instanceof CorruptRecordException
        || failure instanceof InvalidRecordException;
  }

  /** Such as a batch that cannot be decompressed, or that grows past the heap when it is. */
  private void passUnreadable(Throwable failure, Transport.Taker taker) {
    long offset = consumer.position(partition, PATIENCE);
    boolean codec = isCausedBy(LinkageError.class, failure);
    if (codec || ++failures >= TRIES) {
      String what = "Kafka cannot read the record at offset " + offset;
      if (codec || isCausedBy(OutOfMemoryError.class, failure)) {
        taker.leave(!codec);
        incidents.report(
            Incident.Kind.SET_ASIDE,
            what
                + ", so it stays in the topic. "
                + (codec ? CODEC_CURE : "Give the JVM more heap."));
      } else {
        incidents.lose(1, what + ", so it was dropped: " + IncidentReporter.reason(failure) + ".");
      }
      failures = 0;
      offset++;
    }
    // Assigning anew throws away what has been fetched.
    consumer.assign(List.of());
    consumer.assign(List.of(partition));
    seek(offset);
  }

  private static boolean isCausedBy(Class<?> type, Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(8)
        .anyMatch(type::isInstance);
  }

  private void heard() {
    lastHeard = System.nanoTime();
    found = true;
    outageTold = false;
  }

  private void tellOutage(KafkaException failure) {
    if (!outageTold && !woken) {
      outageTold = true;
      incidents.report(
          Incident.Kind.OUTAGE,
          "The topic "
              + partition.topic()
              + " cannot be read: "
              + IncidentReporter.reason(failure)
              + ". The node keeps trying. Check the broker and the settings.");
    }
  }

  @Override
  public void wake() {
    woken = true;
    consumer.wakeup();
    topics.close();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
