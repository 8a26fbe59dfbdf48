package io.defcon.node.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.remote.node.Incident;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a topic that is missing, and sees to the settings that the protocol relies on, as far as
 * Kafka lets this node. For one thread, but for {@link #close}.
 */
final class KafkaTopics {
  /** What Kafka puts round a record. */
  static final int FRAMING_BYTES = 256;

  /** The least that a limit on a record's size may be. */
  static final int LEAST_BYTES = 4_096;

  /** With these, an acknowledged record outlives a broker, and writing goes on without it. */
  private static final int REPLICAS = 3;

  private static final int IN_SYNC_REPLICAS = 2;

  private static final String SIZE = TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
  private static final String COMPRESSION = TopicConfig.COMPRESSION_TYPE_CONFIG;
  private static final String TIMESTAMP = TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
  private static final String CLEANUP = TopicConfig.CLEANUP_POLICY_CONFIG;
  private static final String IN_SYNC = TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;

  /** The rest need libraries that a node does not have. */
  private static final Set<String> READABLE = Set.of("producer", "uncompressed", "gzip");

  private static final Map<String, String> WANTED =
      Map.of(
          // Else a sender's slow clock has its records deleted early, and a fast one refused.
          TIMESTAMP,
          "LogAppendTime",
          COMPRESSION,
          "producer",
          CLEANUP,
          TopicConfig.CLEANUP_POLICY_DELETE,
          TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG,
          "false");

  /** Kafka answers, and the topic is of no use to this node. */
  static final class BarredException extends Exception {
    private static final long serialVersionUID = 1L;

    BarredException(String why) {
      super(why);
    }
  }

  private final Map<String, Object> settings;
  private final int maxBytes;
  private final IncidentReporter incidents;
  private final Set<String> warned = new HashSet<>();
  private volatile @Nullable Admin busy;
  private volatile boolean closed;

  /** Takes a client's settings, and the most that its producer sends at once. */
  KafkaTopics(Map<String, Object> settings, int maxBytes, IncidentReporter incidents) {
    this.incidents = incidents;
    this.settings = settings;
    this.maxBytes = maxBytes;
  }

  /**
   * Gives the largest record that this node may write to the topic.
   *
   * @throws KafkaException if Kafka does not answer
   */
  int prepare(String topic, Duration patience) throws BarredException {
    Map<String, Object> timed = new HashMap<>(settings);
    timed.put("default.api.timeout.ms", (int) patience.toMillis());
    timed.put("request.timeout.ms", (int) patience.toMillis());
    Admin admin = Admin.create(timed);
    busy = admin;
    try {
      if (closed) {
        throw new KafkaException("The node is closing.");
      }
      TopicDescription found = describe(admin, topic);
      if (found == null && create(admin, topic)) {
        return maxBytes - FRAMING_BYTES;
      }
      int size = checkSettings(admin, topic);
      // Without this right, the producer would take a record and refuse it only later.
      Set<AclOperation> allowed = found == null ? null : found.authorizedOperations();
      if (allowed != null && !allowed.contains(AclOperation.WRITE)) {
        throw new BarredException("this node may not write to it");
      }
      return Math.min(maxBytes, size) - FRAMING_BYTES;
    } finally {
      busy = null;
      admin.close(Duration.ZERO);
    }
  }

  /** Ends a wait for Kafka. */
  void close() {
    closed = true;
    Admin admin = busy;
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }

  /** Null if there is no such topic. */
  private static @Nullable TopicDescription describe(Admin admin, String topic)
      throws BarredException {
    DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    try {
      return answer(admin.describeTopics(List.of(topic), options).allTopicNames()).get(topic);
    } catch (UnknownTopicOrPartitionException e) {
      return null;
    } catch (TopicAuthorizationException e) {
      throw new BarredException(IncidentReporter.reason(e));
    }
  }

  /** With one partition. False if it may lack the settings, as when another node was quicker. */
  private boolean create(Admin admin, String topic) throws BarredException {
    NewTopic plain = new NewTopic(topic, Optional.of(1), Optional.empty());
    try {
      // A trial shows what the cluster's defaults are, even to a node that may not read them.
      CreateTopicsResult trial =
          admin.createTopics(List.of(plain), new CreateTopicsOptions().validateOnly(true));
      Map<String, String> chosen = new HashMap<>(WANTED);
      chosen.put(SIZE, String.valueOf(maxBytes));
      Optional<Short> replicas = Optional.empty();
      try {
        int wanted = Math.min(REPLICAS, answer(admin.describeCluster().nodes()).size());
        int usual = answer(trial.replicationFactor(topic));
        Config defaults = answer(trial.config(topic));
        replicas = Optional.of((short) Math.max(usual, wanted));
        chosen.put(SIZE, String.valueOf(Math.max(maxBytes, number(defaults, SIZE))));
        if (replicas.get() >= REPLICAS && number(defaults, IN_SYNC) < IN_SYNC_REPLICAS) {
          chosen.put(IN_SYNC, String.valueOf(IN_SYNC_REPLICAS));
        }
      } catch (TimeoutException e) {
        throw e;
      } catch (KafkaException e) {
        // The cluster's own number of replicas stands, and making the topic says what is wrong.
      }
      try {
        NewTopic made = new NewTopic(topic, Optional.of(1), replicas).configs(chosen);
        answer(admin.createTopics(List.of(made)).all());
        return true;
      } catch (PolicyViolationException | InvalidConfigurationException e) {
        // Some clusters let nobody choose. The topic is then judged like one that was there.
        answer(admin.createTopics(List.of(plain)).all());
        return false;
      }
    } catch (TopicExistsException e) {
      return false;
    } catch (TimeoutException e) {
      throw e;
    } catch (KafkaException e) {
      throw new BarredException("it is missing, and cannot be made: " + IncidentReporter.reason(e));
    }
  }

  /** Gives the topic's limit on a record's size. */
  private int checkSettings(Admin admin, String topic) throws BarredException {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Config found;
    try {
      found = requireNonNull(answer(admin.describeConfigs(List.of(resource)).all()).get(resource));
    } catch (TimeoutException e) {
      throw e;
    } catch (KafkaException e) {
      return maxBytes; // Not shown, or only just made. A record that Kafka refuses waits.
    }
    Map<String, String> values = new HashMap<>();
    found.entries().forEach(entry -> values.put(entry.name(), entry.value()));
    values.putAll(mend(admin, resource, found));
    if (!READABLE.contains(values.getOrDefault(COMPRESSION, "producer"))) {
      throw new BarredException(
          "it compresses with "
              + values.get(COMPRESSION)
              + ", which a node cannot read; set its compression.type to producer");
    } else if (values.getOrDefault(CLEANUP, "").contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
      throw new BarredException("it is compacted; set its cleanup.policy to delete");
    }
    if ("CreateTime".equals(values.get(TIMESTAMP)) && warned.add(topic)) {
      incidents.report(
          Incident.Kind.SETTINGS,
          "The topic "
              + topic
              + " goes by its senders' clocks, so a slow one has its records deleted early. Set"
              + " its message.timestamp.type to LogAppendTime.");
    }
    int size = values.containsKey(SIZE) ? Integer.parseInt(values.get(SIZE)) : maxBytes;
    if (size < LEAST_BYTES) {
      throw new BarredException("its max.message.bytes is under " + LEAST_BYTES + "; raise it");
    }
    return size;
  }

  /**
   * Sets what the topic only has from the broker's defaults, and gives what was set. What someone
   * has chosen for this very topic stays.
   */
  private Map<String, String> mend(Admin admin, ConfigResource resource, Config found) {
    Map<String, String> changes = new HashMap<>(WANTED);
    changes.put(SIZE, String.valueOf(Math.max(maxBytes, number(found, SIZE))));
    changes
        .entrySet()
        .removeIf(
            change -> {
              ConfigEntry now = found.get(change.getKey());
              return now == null
                  || now.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG
                  || change.getValue().equals(now.value());
            });
    List<AlterConfigOp> steps = new ArrayList<>();
    changes.forEach(
        (name, value) ->
            steps.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
    try {
      if (!steps.isEmpty()) {
        answer(admin.incrementalAlterConfigs(Map.of(resource, steps)).all());
      }
      return changes;
    } catch (TimeoutException e) {
      throw e;
    } catch (KafkaException e) {
      return Map.of(); // This node may not, so the topic is judged as it is.
    }
  }

  private static int number(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? 0 : Integer.parseInt(entry.value());
  }

  private static <T> T answer(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
