package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.MALFORMED;
import static io.defcon.remote.node.Incident.Kind.MISSING;
import static io.defcon.remote.node.Incident.Kind.OUTAGE;
import static io.defcon.remote.node.Incident.Kind.REPLAYED;
import static io.defcon.remote.node.Incident.Kind.UNTRUSTED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.broker.LocalBroker;
import io.defcon.node.internal.kafka.KafkaTransport;
import io.defcon.remote.trust.TagName;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real broker. A last event shows that those before it have been dealt with. */
@org.junit.jupiter.api.Tag("slow")
class KafkaTest extends NodeTestBase {
  // Among the attributes of a batch.
  private static final int LZ4 = 3;
  private static final int LOG_APPEND_TIME = 8;

  @TempDir static Path logs;
  private static LocalBroker broker;
  private static Map<String, Object> settings;
  private static Admin admin;

  @BeforeAll
  static void startBroker() throws Exception {
    broker =
        LocalBroker.start(
            logs,
            0,
            Map.of(
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found",
                "true"));
    settings = Map.of("bootstrap.servers", broker.address());
    admin = Admin.create(settings);
  }

  @AfterAll
  static void stopBroker() {
    admin.close();
    broker.close();
  }

  @Test
  void theRawTopicHasNoValueNoPartsNameAndNoTagsName() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("mergers"), b);
    delegate(a, TagName.classOf(a.key.id(), "per-order"), b);
    Tag mergers = a.tag(a.nameOf("mergers"));
    List<String> host = b.tap();
    connect();
    a.publish(e -> e.addPart("headline", "sunshine").addSecretPart("target", "Globex", mergers));
    a.unit(
        c ->
            c.publish(c.createEvent().addSecretPart("buyer", "Initech", c.createTag("per-order"))));
    await(() -> host.size() == 2);
    assertThat(host).containsExactly("[headline=sunshine, target=Globex]", "[buyer=Initech]");
    // The log's own file, with Kafka's keys and headers.
    String raw = Files.readString(segment(b), ISO_8859_1);
    assertThat(raw).contains("DFCN");
    for (String word :
        "mergers per-order headline sunshine target Globex buyer Initech".split(" ")) {
      for (Charset charset : List.of(ISO_8859_1, UTF_16BE, UTF_16LE)) {
        assertThat(raw).doesNotContain(new String(word.getBytes(charset), ISO_8859_1));
      }
    }
  }

  @Test
  void aNodeWithoutACertificateCannotReadEndorseOrGrant() throws Exception {
    join(a, b);
    Tag real = a.tag(a.nameOf("red"));
    Tag copy = b.tag(a.nameOf("red"));
    List<String> host = b.tap();
    List<String> believed = a.watch(Label.endorsed(real), "forged");
    List<Boolean> granted = new CopyOnWriteArrayList<>();
    a.unit(
        c ->
            c.subscribe(
                Filter.exists("forged"),
                e ->
                    granted.add(
                        !e.readPart("forged").isEmpty() && c.holds(real, Privilege.REMOVE))));
    connect();
    a.publish(e -> e.addSecretPart("secret", 1, real));
    a.publish(e -> e.addPart("open", 2).addSecretPart("secret", 3, real));
    await(() -> !host.isEmpty());
    assertThat(host).containsExactly("[open=2]");
    b.publish(
        Label.endorsed(copy),
        e -> e.addPart("forged", true).attachPrivilegeToPart("forged", copy, Privilege.values()));
    await(() -> !granted.isEmpty());
    assertThat(granted).containsExactly(false);
    assertThat(believed).isEmpty();
    assertThat(a.takeIncidents()).containsOnly(UNTRUSTED);
  }

  @Test
  void expiryCutsANodeOff() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("red"), b, BEGINNING.plusSeconds(60));
    Tag here = a.tag(a.nameOf("red"));
    Tag there = b.tag(a.nameOf("red"));
    List<String> read = b.watch(Label.secret(there), "n > 0");
    List<String> heard = a.watch(Label.PUBLIC, "m > 0");
    List<String> believed = a.watch(Label.endorsed(here), "m > 0");
    connect();
    for (int round : new int[] {1, 2}) {
      a.publish(e -> e.addPart("n", round).addSecretPart("secret", round, here));
      b.publish(Label.endorsed(there), e -> e.addPart("m", round));
      await(() -> read.size() == round && heard.size() == round);
      now = now.plusSeconds(60);
    }
    await(() -> a.incidents.size() == 2);
    assertThat(read).containsExactly("{n=1, secret=1}", "{n=2}");
    assertThat(believed).containsExactly("{m=1}");
    assertThat(a.takeIncidents()).containsExactlyInAnyOrder(EXPIRED, UNTRUSTED);
  }

  @Test
  void rubbishAndReplaysInTheTopicBlockNothing() throws Exception {
    join(a, b);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    connect();
    send(1);
    try (KafkaProducer<byte[], byte[]> producer = producer("none")) {
      for (byte[] bad : new byte[][] {null, new byte[999], records(b).get(0)}) {
        producer.send(new ProducerRecord<>(b.address.topic(), bad)).get();
      }
    }
    send(2);
    await(() -> seen.size() == 2);
    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.takeIncidents()).containsExactly(MALFORMED, MALFORMED, REPLAYED);
  }

  @Test
  void aBatchThatKafkaCannotDecompressBlocksNothing() throws Exception {
    join(a, b);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    a.start(new KafkaTransport(settings));
    send(1);
    try (KafkaProducer<byte[], byte[]> producer = producer("gzip")) {
      producer.send(new ProducerRecord<>(b.address.topic(), new byte[9_999])).get();
    }
    try (RandomAccessFile log = new RandomAccessFile(segment(b).toFile(), "rw")) {
      log.seek(log.length() - 30);
      log.write(new byte[] {-1, -1, -1, -1, -1, -1, -1, -1});
    }
    send(2);
    connect();
    await(() -> seen.size() == 2);
    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.incidents)
        .singleElement()
        .asString()
        .contains("cannot read the record at offset 1");
    b.takeIncidents();
  }

  @Test
  void aRetentionGapIsReportedAndOnlyWhenSomethingUnreadIsGone() throws Exception {
    join(a, b);
    connect();
    send(1);
    await(() -> b.node.imported() == 1);
    b.close();
    dropAll();
    send(2);
    assertThat(restartB(1)).containsExactly("{n=2}");
    assertThat(b.incidents).isEmpty();
    b.close();
    send(3);
    dropAll();
    send(4);
    assertThat(restartB(1)).containsExactly("{n=4}");
    await(() -> b.incidents.size() == 2); // Of the topic, and of the sender.
    assertThat(b.takeIncidents()).containsOnly(MISSING);
  }

  @Test
  void aRetentionGapWithNoRecordBehindItIsReportedByOneRunOnly() throws Exception {
    join(a, b);
    connect();
    send(1);
    await(() -> b.node.imported() == 1);
    b.close();
    send(2);
    dropAll();
    restartB(0);
    await(() -> b.node.lost() == 1);
    b.close();
    assertThat(b.takeIncidents()).containsExactly(MISSING);
    send(3);

    assertThat(restartB(1)).containsExactly("{n=3}");
    await(() -> !b.incidents.isEmpty());
    assertThat(b.incidents).singleElement().asString().contains("never came");
    b.takeIncidents();
  }

  @Test
  void aTopicThatWasMadeAnewIsReadFromItsStart() throws Exception {
    join(a, b);
    connect();
    send(1);
    send(2);
    await(() -> b.node.imported() == 2);
    b.close();
    a.reset(identity());
    admin.deleteTopics(List.of(b.address.topic())).all().get();
    await(() -> !Files.exists(segment(b)));
    introduce(a, b);
    a.start(new KafkaTransport(settings));
    List.of(3, 4, 5).forEach(this::send);
    assertThat(restartB(3)).containsExactly("{n=3}", "{n=4}", "{n=5}");
  }

  @Test
  void aBarredTopicHoldsUpNoOtherPeerAndGetsItsEventsLater() throws Exception {
    // Kafka refuses a name that differs from another only in '.' and '_'.
    NodeHost c = host("c");
    c.address = c.key.address("barred.topic", NodeHost.FAR);
    c.reset(identity());
    admin.createTopics(List.of(new NewTopic("barred_topic", 1, (short) 1))).all().get();
    join(a, c);
    join(a, b);
    List<String> atB = b.watch(Label.PUBLIC, "n > 0");
    List<String> atC = c.watch(Label.PUBLIC, "n > 0");
    a.start(new KafkaTransport(settings));
    b.start(new KafkaTransport(settings));
    for (int n : new int[] {1, 2}) {
      a.publish(e -> e.addPart("n", n));
      await(() -> atB.size() == n);
    }
    assertThat(a.node.flush(Duration.ofMillis(200))).isFalse();
    admin.deleteTopics(List.of("barred_topic")).all().get();
    assertThat(a.node.flush(PATIENCE)).isTrue();
    connect();
    await(() -> atC.size() == 2);
    assertThat(atC).containsExactly("{n=1}", "{n=2}");
    assertThat(a.takeIncidents()).containsExactly(OUTAGE);
  }

  @Test
  void eventsWaitWhileANodeMayNotWrite() throws Exception {
    join(a, b);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    AclBinding all = right(AclOperation.ALL, AclPermissionType.ALLOW);
    AclBinding noWriting = right(AclOperation.WRITE, AclPermissionType.DENY);
    admin.createAcls(List.of(all, noWriting)).all().get();
    await(() -> rights() == 2);
    connect();

    a.publish(e -> e.addPart("n", 1));
    await(() -> !a.incidents.isEmpty());
    assertThat(a.node.flush(Duration.ofMillis(200))).isFalse();
    admin.deleteAcls(List.of(noWriting.toFilter())).all().get();
    await(() -> seen.size() == 1);
    assertThat(a.takeIncidents()).containsExactly(OUTAGE);

    // The record that finds out is refused only after the producer has taken it.
    admin.createAcls(List.of(noWriting)).all().get();
    await(() -> rights() == 2);
    a.publish(e -> e.addPart("n", 2));
    await(() -> !a.incidents.isEmpty());
    a.publish(e -> e.addPart("n", 3));
    assertThat(a.node.flush(Duration.ofMillis(200))).isFalse();
    admin.deleteAcls(List.of(noWriting.toFilter())).all().get();

    assertThat(a.node.flush(PATIENCE)).isTrue();
    await(() -> seen.size() == 3);
    assertThat(seen).containsExactly("{n=1}", "{n=2}", "{n=3}");
    assertThat(a.takeIncidents()).containsExactly(OUTAGE);
  }

  @Test
  void closingCountsTheEventsThatKafkaNeverTook() throws Exception {
    a.reset(
        runtime ->
            runtime.limits(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ofMillis(200))));
    introduce(a, b);
    NewTopic compacted = new NewTopic(b.address.topic(), 1, (short) 1);
    admin.createTopics(List.of(compacted.configs(Map.of("cleanup.policy", "compact")))).all().get();
    a.start(new KafkaTransport(settings));
    for (int n = 0; n < 100; n++) {
      a.publish(e -> e.addPart("n", 1));
    }
    await(() -> !a.incidents.isEmpty() && a.defcon.awaitIdle(PATIENCE));

    a.node.close();

    assertThat(a.node.lost()).isEqualTo(100);
    assertThat(a.takeIncidents()).containsExactly(OUTAGE, Incident.Kind.LOST);
  }

  @Test
  void aNodeWhoseTopicIsRenamedGoesOnReadingTheOldOneInOrder() throws Exception {
    join(a, b);
    connect();
    b.close();
    send(1);
    b.address = b.key.address(b.address.topic() + "-new", NodeHost.FAR);
    List<String> seen = restartB(1);

    send(2);
    a.publish(e -> e.addPart("n", 3));
    a.node.renew(b.address);
    send(4);

    await(() -> seen.size() == 4);
    assertThat(seen).containsExactly("{n=1}", "{n=2}", "{n=3}", "{n=4}");
  }

  @Test
  void aBatchWhoseCodecIsMissingStaysInKafkaWithWhatFollowsItFromItsSender() throws Exception {
    join(a, b);
    NodeHost c = host("c");
    introduce(c, b);
    a.start(new KafkaTransport(settings));
    c.start(new KafkaTransport(settings));
    send(1);
    send(2);
    c.publish(e -> e.addPart("n", 3));
    assertThat(c.node.flush(PATIENCE)).isTrue();
    markFirstBatchAs(LZ4);
    introduce(b, c);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    connect();
    await(() -> seen.size() == 1 && b.node.setAside() == 2);
    assertThat(seen).containsExactly("{n=3}");
    b.close();
    assertThat(b.incidents).isNotEmpty().allMatch(one -> one.message().contains("codec's jar"));
    b.takeIncidents();

    markFirstBatchAs(0);

    assertThat(restartB(2)).containsExactly("{n=1}", "{n=2}");
    b.close();
    assertThat(b.takeIncidents()).isEmpty();
  }

  /** The broker has no codecs either, so the batch only claims to be compressed. */
  private void markFirstBatchAs(int codec) throws Exception {
    try (RandomAccessFile log = new RandomAccessFile(segment(b).toFile(), "rw")) {
      log.seek(22);
      log.write(LOG_APPEND_TIME | codec);
    }
  }

  private AclBinding right(AclOperation operation, AclPermissionType type) {
    return new AclBinding(
        new ResourcePattern(ResourceType.TOPIC, b.address.topic(), PatternType.LITERAL),
        new AccessControlEntry("User:ANONYMOUS", "*", operation, type));
  }

  private static int rights() {
    return admin
        .describeAcls(AclBindingFilter.ANY)
        .values()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .size();
  }

  @Test
  void eventsAboutAsLargeAsARecordAndFarLargerAreCarried() throws Exception {
    join(a, b);
    List<Integer> lengths = new CopyOnWriteArrayList<>();
    b.defcon
        .openPort("out", Label.PUBLIC)
        .subscribe(Filter.any(), e -> lengths.add(e.get("text", String.class).length()));
    connect();
    List<String> texts = new ArrayList<>(List.of("x".repeat(530_000) + "€", "€".repeat(4 << 20)));
    for (int length = (1 << 20) - 640; length <= (1 << 20) - 448; length += 32) {
      texts.add("x".repeat(length));
    }

    texts.forEach(text -> a.publish(e -> e.addPart("text", text)));

    assertThat(a.node.flush(PATIENCE)).isTrue();
    await(() -> lengths.size() == texts.size());
    assertThat(lengths).isEqualTo(texts.stream().map(String::length).toList());
  }

  private void connect() throws Exception {
    for (NodeHost host : hosts) {
      if (host.node == null) {
        host.start(new KafkaTransport(settings));
      }
    }
  }

  private void send(int n) {
    a.publish(e -> e.addPart("n", n));
    assertThat(a.node.flush(PATIENCE)).isTrue();
  }

  private List<String> restartB(int awaited) throws Exception {
    b.reset(identity());
    introduce(b, a);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    connect();
    await(() -> seen.size() >= awaited);
    return seen;
  }

  private void dropAll() throws Exception {
    admin.deleteRecords(Map.of(partition(b), RecordsToDelete.beforeOffset(-1))).all().get();
  }

  private static TopicPartition partition(NodeHost host) {
    return new TopicPartition(host.address.topic(), 0);
  }

  private static Path segment(NodeHost host) {
    return logs.resolve("logs/" + partition(host) + "/" + "0".repeat(20) + ".log");
  }

  private static KafkaProducer<byte[], byte[]> producer(String compression) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", broker.address(), "compression.type", compression),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  private static List<byte[]> records(NodeHost host) {
    List<byte[]> records = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition(host)));
      consumer.seekToBeginning(consumer.assignment());
      consumer.poll(PATIENCE).forEach(record -> records.add(record.value()));
    }
    return records;
  }
}
