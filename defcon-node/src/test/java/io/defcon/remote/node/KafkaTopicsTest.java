package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.OUTAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import io.defcon.broker.LocalBroker;
import io.defcon.node.internal.kafka.KafkaTransport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a cluster of two brokers, each of whose defaults is wrong for a node. */
@org.junit.jupiter.api.Tag("slow")
class KafkaTopicsTest extends NodeTestBase {
  @TempDir static Path logs;
  private static LocalBroker first;
  private static LocalBroker second;
  private static Map<String, Object> settings;
  private static Admin admin;

  @BeforeAll
  static void startBrokers() throws Exception {
    Map<String, String> defaults =
        Map.of(
            "compression.type", "lz4",
            "message.max.bytes", "50000",
            "log.cleanup.policy", "compact",
            "unclean.leader.election.enable", "true");
    first = LocalBroker.start(logs.resolve("1"), 0, defaults);
    second = first.join(logs.resolve("2"), 2, defaults);
    settings = Map.of("bootstrap.servers", first.address());
    admin = Admin.create(settings);
    await(() -> answer(admin.describeCluster().nodes()).size() == 2);
  }

  @AfterAll
  static void stopBrokers() {
    admin.close();
    second.close();
    first.close();
  }

  @Test
  void aNewTopicHasAReplicaOnEachBrokerAndTheSettingsThatANodeNeeds() throws Exception {
    carry("x".repeat(900_000));

    String topic = b.address.topic();
    TopicDescription made = answer(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic);
    assertThat(made.partitions()).singleElement().matches(one -> one.replicas().size() == 2);
    assertThat(settingsOfB()).containsAllEntriesOf(needed());
  }

  @Test
  void aTopicThatWasMadeWithTheBrokersDefaultsIsMended() throws Exception {
    create(Map.of());

    carry("x".repeat(900_000));

    await(() -> settingsOfB().entrySet().containsAll(needed().entrySet()));
  }

  @Test
  void whatWasChosenForATopicStaysAndLargeEventsStillFit() throws Exception {
    create(Map.of("max.message.bytes", "20000", "message.timestamp.type", "CreateTime"));

    carry("€".repeat(300_000));

    assertThat(settingsOfB()).containsEntry("max.message.bytes", "20000");
    assertThat(a.incidents).singleElement().asString().contains("SETTINGS", "LogAppendTime");
    a.takeIncidents();
    assertThat(b.takeIncidents()).isSubsetOf(Incident.Kind.SETTINGS);
  }

  @Test
  void eventsWaitWhileATopicIsSetToCompress() throws Exception {
    create(Map.of("compression.type", "lz4"));
    List<String> seen = connect();
    // More than the 16 MiB that wait sealed, which must hold the rest back and not drop it.
    String text = "x".repeat(1_000_000);
    for (int n = 0; n < 20; n++) {
      a.publish(e -> e.addPart("text", text));
    }
    await(() -> a.node.exported() >= 17);
    assertThat(a.incidents).singleElement().asString().contains("lz4", "compression.type");

    ConfigEntry cure = new ConfigEntry("compression.type", "producer");
    AlterConfigOp step = new AlterConfigOp(cure, AlterConfigOp.OpType.SET);
    answer(admin.incrementalAlterConfigs(Map.of(topicOfB(), List.of(step))).all());

    await(() -> seen.size() == 20);
    assertThat(a.takeIncidents()).containsOnly(OUTAGE);
  }

  private static Map<String, String> needed() {
    return Map.of(
        "message.timestamp.type", "LogAppendTime",
        "max.message.bytes", "1048576",
        "compression.type", "producer",
        "cleanup.policy", "delete",
        "unclean.leader.election.enable", "false");
  }

  private void carry(String text) throws Exception {
    List<String> seen = connect();
    a.publish(e -> e.addPart("text", text));
    assertThat(a.node.flush(PATIENCE)).isTrue();
    await(() -> !seen.isEmpty());
    assertThat(seen).containsExactly("{text=" + text + "}");
    // A broker may hear of a change after the node has, and refuse a record until then.
    a.incidents.removeIf(incident -> incident.kind() == OUTAGE);
  }

  private List<String> connect() throws Exception {
    join(a, b);
    List<String> seen = b.watch(Label.PUBLIC, "text IS NOT NULL");
    Map<String, Object> compressing = new HashMap<>(settings);
    compressing.put("compression.type", "snappy");
    a.start(new KafkaTransport(compressing));
    b.start(new KafkaTransport(settings));
    return seen;
  }

  private void create(Map<String, String> chosen) {
    String topic = b.address.topic();
    answer(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 2).configs(chosen))).all());
    for (String broker : List.of("1", "2")) {
      await(() -> Files.exists(logs.resolve(broker + "/logs/" + topic + "-0")));
    }
  }

  private ConfigResource topicOfB() {
    return new ConfigResource(ConfigResource.Type.TOPIC, b.address.topic());
  }

  private Map<String, String> settingsOfB() {
    Map<String, String> all = new HashMap<>();
    Config found = answer(admin.describeConfigs(List.of(topicOfB())).all()).get(topicOfB());
    found.entries().forEach(entry -> all.put(entry.name(), entry.value()));
    return all;
  }

  private static <T> T answer(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
