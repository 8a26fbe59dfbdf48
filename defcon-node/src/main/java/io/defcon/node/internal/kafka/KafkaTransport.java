package io.defcon.node.internal.kafka;

import io.defcon.node.internal.context.IncidentReporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from the host's settings, with those that a node depends on fixed. */
public final class KafkaTransport implements Transport {
  private static final String PRODUCER = "producer.";
  private static final String CONSUMER = "consumer.";
  private static final Pattern QUOTED = Pattern.compile("'([^']+)'");

  /** Order, no loss once acknowledged, and a position that only the node moves. */
  private static final Map<String, String> FIXED =
      Map.of(
          "acks", "all",
          "enable.idempotence", "true",
          "enable.auto.commit", "false",
          "auto.offset.reset", "none");

  private static final Set<String> BARRED =
      Set.of(
          "transactional.id",
          "key.serializer",
          "value.serializer",
          "key.deserializer",
          "value.deserializer");

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "delivery.timeout.ms",
          String.valueOf(Integer.MAX_VALUE), // Kafka retries for 24 days.
          "max.block.ms",
          "3000", // Only how soon the host hears that a send is waiting.
          "linger.ms",
          "1", // A record is a batch already.
          "batch.size",
          "524288",
          "max.request.size",
          "1048576",
          "check.crcs",
          "false", // Each record is authenticated, and a bad sum stops the consumer.
          "max.poll.records",
          "1", // So that one which cannot be read takes no other with it.
          "enable.metrics.push",
          "false",
          "allow.auto.create.topics",
          "false"); // A topic that the broker made would lack the node's settings.

  private final Map<String, Object> settings;

  public KafkaTransport(Map<String, Object> settings) {
    this.settings = Map.copyOf(settings);
    if (!of(PRODUCER).containsKey("bootstrap.servers")) {
      throw new IllegalArgumentException(
          "Kafka's settings have no bootstrap.servers. Give it as HOST:PORT.");
    }
  }

  /** Throws {@link IllegalArgumentException} for a setting that would break a node's promises. */
  public static void check(String key, Object value) {
    String bare = key.replaceFirst("^(producer|consumer)\\.", "");
    String fixed = FIXED.get(bare);
    boolean agrees =
        fixed == null
            || fixed.equalsIgnoreCase(value.toString().strip())
            || (bare.equals("acks") && value.toString().equals("-1"));
    if (!agrees || BARRED.contains(bare)) {
      throw new IllegalArgumentException(
          "A node sets Kafka's " + bare + " itself, to keep order and lose nothing. Leave it out.");
    }
  }

  @Override
  public Writer writer(IncidentReporter incidents, int peers) {
    Map<String, Object> producer = of(PRODUCER);
    return made(
        () -> {
          int most = maxBytes();
          return new KafkaWriter(
              new KafkaProducer<>(producer, new ByteArraySerializer(), new ByteArraySerializer()),
              new KafkaTopics(producer, most, incidents),
              most - KafkaTopics.FRAMING_BYTES,
              incidents,
              peers);
        });
  }

  @Override
  public Reader reader(String topic, IncidentReporter incidents) {
    return made(
        () ->
            new KafkaReader(
                new KafkaConsumer<>(
                    of(CONSUMER), new ByteArrayDeserializer(), new ByteArrayDeserializer()),
                new KafkaTopics(of(CONSUMER), maxBytes(), incidents),
                topic,
                incidents));
  }

  /** The producer refuses a record that is over either of these. */
  private int maxBytes() {
    long most = Integer.MAX_VALUE;
    for (String key :
        List.of(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, ProducerConfig.BUFFER_MEMORY_CONFIG)) {
      Object value = of(PRODUCER).getOrDefault(key, most);
      most = Math.min(most, (Long) ConfigDef.parseType(key, value, ConfigDef.Type.LONG));
      if (most < KafkaTopics.LEAST_BYTES) {
        throw new KafkaException(key + " must be at least " + KafkaTopics.LEAST_BYTES);
      }
    }
    return (int) most;
  }

  private <T> T made(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      if (quotesLogin(IncidentReporter.reason(e))) {
        // Without the cause, which may show a password.
        throw new IllegalArgumentException(
            "Kafka's sasl.jaas.config is not a JAAS entry. Write it as: MODULE required"
                + " username=\"NAME\" password=\"PASSWORD\";");
      }
      throw new IllegalArgumentException(
          "Kafka's client refuses its settings: " + IncidentReporter.reason(e) + ".", e);
    }
  }

  /** Kafka's parser of logins quotes the word that it stopped at. */
  private boolean quotesLogin(String reason) {
    List<String> logins =
        Stream.of(PRODUCER, CONSUMER)
            .map(prefix -> String.valueOf(of(prefix).getOrDefault("sasl.jaas.config", "")))
            .toList();
    return QUOTED
        .matcher(reason)
        .results()
        .anyMatch(word -> logins.stream().anyMatch(login -> login.contains(word.group(1))));
  }

  private Map<String, Object> of(String prefix) {
    Map<String, Object> all = new HashMap<>(DEFAULTS);
    settings.forEach(
        (key, value) -> {
          if (List.of(PRODUCER, CONSUMER).stream().noneMatch(key::startsWith)) {
            all.put(key, value);
          }
        });
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            all.put(key.substring(prefix.length()), value);
          }
        });
    all.putAll(FIXED);
    all.put("compression.type", "none"); // Whatever was asked: what is encrypted does not shrink.
    return all;
  }
}
