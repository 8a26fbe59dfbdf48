package io.defcon.benchmarks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka's clients alone, tuned for throughput, with the fields packed by hand and no names. */
public final class PlainTransport extends OrderTransport {
  private final int perRecord;
  private final String topic;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Thread reader = new Thread(this::read, "plain-reader");

  /** Takes how many orders go into one record. */
  public PlainTransport(String kafka, int perRecord) {
    this.perRecord = perRecord;
    this.topic = "plain-" + perRecord;
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
      Futures.getUnchecked(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all());
    }
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers", kafka, "acks", "all", "linger.ms", 5, "batch.size", 1 << 18),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", kafka, "max.poll.records", 10_000, "check.crcs", false),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(List.of(new TopicPartition(topic, 0)));
    consumer.seek(new TopicPartition(topic, 0), 0);
    reader.start();
  }

  @Override
  void send(long from, long to) {
    ByteBuffer out = ByteBuffer.allocate(256 * perRecord);
    for (long number = from; number < to; number++) {
      SampleOrder order = SampleOrder.of(number);
      put(order.type(), out);
      put(order.symbol(), out);
      put(order.side(), out);
      out.putDouble(order.price()).putLong(order.quantity()).putLong(order.number());
      put(order.note(), out);
      if ((number + 1) % perRecord == 0 || number + 1 == to) {
        var unused =
            producer.send(
                new ProducerRecord<>(topic, 0, null, Arrays.copyOf(out.array(), out.position())));
        out.clear();
      }
    }
    producer.flush();
  }

  private void read() {
    try (consumer) {
      while (true) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          for (ByteBuffer in = ByteBuffer.wrap(record.value()); in.hasRemaining(); ) {
            receive(
                new SampleOrder(
                    text(in),
                    text(in),
                    text(in),
                    in.getDouble(),
                    in.getLong(),
                    in.getLong(),
                    text(in)));
          }
        }
      }
    } catch (WakeupException e) {
      // The run is over.
    }
  }

  private static void put(String text, ByteBuffer out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.put((byte) bytes.length).put(bytes);
  }

  private static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.get()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() {
    producer.close();
    consumer.wakeup();
    Uninterruptibles.joinUninterruptibly(reader);
  }
}
