package io.defcon.remote.node;

import static java.util.Objects.requireNonNull;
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

  /** A fetch can fail once for the network's sake. */
  private static final int TRIES = 3;

  private final Consumer<byte[], byte[]> consumer;
  private final Topics topics;
  private final TopicPartition partition;
  private final Incidents incidents;
  private long lastHeard = System.nanoTime() - PROBE_NANOS;
  private long resumedAt = -1;
  private int failures;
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
      passGap(requireNonNull(e.offsetOutOfRangePartitions().get(partition)));
    } catch (KafkaException e) {
      tellOutage(e);
    }
  }

  private void passGap(long offset) {
    if (offset == resumedAt - 1) {
      seek(resumedAt); // That record had been read, so nothing is missing yet.
    } else {
      incidents.report(
          Incident.Kind.MISSING,
          "The topic no longer has offset "
              + offset
              + ": its retention ran out, or it was cut or made anew. Reading goes on from its"
              + " start. Let Kafka keep records for longer than a node is ever down.");
      seek(-1);
    }
    resumedAt = -1;
  }

  private ConsumerRecords<byte[], byte[]> fetch() {
    if (System.nanoTime() - lastHeard >= PROBE_NANOS) {
      if (!found) {
        topics.prepare(partition.topic());
      }
      found = false;
      consumer.endOffsets(List.of(partition), PATIENCE);
      heard();
    }
    try {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
      if (!records.isEmpty()) {
        failures = 0;
        heard();
      }
      return records;
    } catch (KafkaException | OutOfMemoryError e) {
      // Faults of the broker, the network and the settings have classes of their own.
      if (e instanceof KafkaException && !isOfARecord(e)) {
        throw e;
      }
      passUnreadable(e);
      return ConsumerRecords.empty();
    }
  }

  private static boolean isOfARecord(Throwable failure) {
    return failure.getClass() == KafkaException.class
        || failure instanceof CorruptRecordException
        || failure instanceof InvalidRecordException;
  }

  /** Such as a batch that cannot be decompressed, or that grows past the heap when it is. */
  private void passUnreadable(Throwable failure) {
    long offset = consumer.position(partition, PATIENCE);
    if (++failures >= TRIES) {
      incidents.report(
          Incident.Kind.MALFORMED,
          "Kafka cannot read the record at offset "
              + offset
              + ", so it was dropped: "
              + Incidents.reason(failure)
              + ".");
      failures = 0;
      offset++;
    }
    // Assigning anew throws away what has been fetched.
    consumer.assign(List.of());
    consumer.assign(List.of(partition));
    seek(offset);
  }

  private void heard() {
    lastHeard = System.nanoTime();
    found = true;
    outageTold = false;
  }

  private void tellOutage(KafkaException failure) {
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
