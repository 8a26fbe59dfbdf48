package io.defcon.remote.node;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Reads the first partition of a node's topic. It joins no group and commits nothing, so there is
 * no rebalance, and the broker has no say in where a restart begins.
 */
final class KafkaReader implements Transport.Reader {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A consumer that cannot reach its broker is as quiet as one that has nothing to read. */
  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Consumer<byte[], byte[]> consumer;
  private final Topics topics;
  private final TopicPartition partition;
  private final Incidents incidents;
  private long lastHeard = System.nanoTime() - PROBE_NANOS;
  private boolean found;
  private boolean outageTold;

  KafkaReader(Consumer<byte[], byte[]> consumer, Topics topics, String topic, Incidents incidents) {
    this.consumer = consumer;
    this.topics = topics;
    this.partition = new TopicPartition(topic, 0);
    this.incidents = incidents;
    consumer.assign(List.of(partition));
  }

  @Override
  public void seek(long offset) {
    if (offset < 0) {
      consumer.seekToBeginning(List.of(partition));
    } else {
      consumer.seek(partition, offset);
    }
  }

  @Override
  public void poll(BiPredicate<Long, byte[]> taker) {
    try {
      for (ConsumerRecord<byte[], byte[]> record : fetch()) {
        boolean taken = false;
        try {
          taken = taker.test(record.offset(), requireNonNullElse(record.value(), new byte[0]));
        } finally {
          if (!taken) {
            consumer.seek(partition, record.offset());
          }
        }
        if (!taken) {
          return;
        }
      }
    } catch (WakeupException e) {
      // The node is closing.
    } catch (OffsetOutOfRangeException e) {
      incidents.report(
          Incident.Kind.MISSING,
          "The topic no longer has offset "
              + e.offsetOutOfRangePartitions().get(partition)
              + ": its retention ran out, or it was cut or made anew. Reading goes on from its"
              + " start. Let Kafka keep records for longer than a node is ever down.");
      seek(-1);
    } catch (KafkaException e) {
      recover(e);
    }
  }

  private ConsumerRecords<byte[], byte[]> fetch() {
    if (System.nanoTime() - lastHeard >= PROBE_NANOS) {
      if (!found) {
        topics.tryToCreate(partition.topic());
      }
      found = false;
      consumer.endOffsets(List.of(partition), PATIENCE);
      heard();
    }
    ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
    if (!records.isEmpty()) {
      heard();
    }
    return records;
  }

  private void heard() {
    lastHeard = System.nanoTime();
    found = true;
    outageTold = false;
  }

  private void recover(KafkaException failure) {
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    if (cause instanceof CorruptRecordException || cause instanceof InvalidRecordException) {
      long offset = consumer.position(partition, PATIENCE);
      incidents.report(
          Incident.Kind.MALFORMED, "Kafka's record at offset " + offset + " is corrupt.");
      seek(offset + 1);
      return;
    }
    if (!outageTold) {
      outageTold = true;
      incidents.report(
          Incident.Kind.OUTAGE,
          "The topic "
              + partition.topic()
              + " cannot be read: "
              + Incidents.reason(failure)
              + ". The node keeps trying. Check the broker and the settings.");
    }
    LockSupport.parkNanos(POLL.toNanos());
  }

  @Override
  public void wake() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
