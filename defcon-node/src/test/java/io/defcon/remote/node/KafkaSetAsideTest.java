package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.SET_ASIDE;
import static io.defcon.remote.node.Incident.Kind.UNTRUSTED;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import hosts.Quote;
import io.defcon.Label;
import io.defcon.broker.LocalBroker;
import io.defcon.node.internal.kafka.KafkaTransport;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.TagName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each cause of setting a record aside, and its cure, with a real broker. */
@org.junit.jupiter.api.Tag("slow")
class KafkaSetAsideTest extends NodeTestBase {
  @TempDir static Path logs;
  private static LocalBroker broker;
  private static Map<String, Object> settings;
  private List<String> seen;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = LocalBroker.start(logs, 0, Map.of());
    settings = Map.of("bootstrap.servers", broker.address());
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @Test
  void theSendersAddressHasExpired() throws Exception {
    Address fresh = a.address;
    a.address = a.key.address(fresh.topic(), BEGINNING);
    startA();
    send(1);
    restartB(builder -> builder);
    awaitAside(1);
    assertThat(seen).isEmpty();

    b.node.renew(fresh);

    awaitSeen("{n=1}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void itsLifetimeHasPassed() throws Exception {
    a.builder.lifetime(Duration.ofMinutes(1));
    startA();
    send(1);
    now = now.plusSeconds(120);
    restartB(builder -> builder);
    awaitAside(1);
    assertThat(seen).isEmpty();

    restartB(builder -> builder.grace(Duration.ofHours(1)));

    awaitSeen("{n=1}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void aDelegationHasExpiredOnTheWay() throws Exception {
    TagName exchange = b.nameOf("exchange");
    a.builder.delegation(b.key.delegate(exchange, a.key.id(), BEGINNING.plusSeconds(60)));
    Label there = Label.endorsed(a.tag(exchange));
    introduce(b, a);
    seen = b.watch(Label.endorsed(b.tag(exchange)), "n > 0");
    startA();
    a.publish(there, e -> e.addPart("n", 1));
    assertThat(a.node.flush(PATIENCE)).isTrue();
    now = now.plusSeconds(60);
    b.start(new KafkaTransport(settings));
    awaitAside(1);
    assertThat(seen).isEmpty();

    b.node.add(b.key.delegate(exchange, a.key.id(), NodeHost.FAR));

    awaitSeen("{n=1}");
    assertThat(b.takeIncidents()).containsExactly(UNTRUSTED);
    a.close();
    assertThat(a.takeIncidents()).isSubsetOf(EXPIRED);
  }

  @Test
  void theReceiverLacksAType() throws Exception {
    Quote quote = new Quote("BAC", 1, Quote.Side.BUY, "x");
    a.builder.share(Quote.class, Quote.Side.class);
    startA();
    a.publish(e -> e.addPart("n", 1).addPart("quote", quote));
    assertThat(a.node.flush(PATIENCE)).isTrue();
    restartB(builder -> builder);
    awaitAside(1);

    restartB(builder -> builder.share(Quote.class, Quote.Side.class));

    awaitSeen("{n=1, quote=" + quote + "}");
    assertThat(b.takeIncidents()).containsExactly(SET_ASIDE);
  }

  @Test
  void theReceiversHeapIsFull() throws Exception {
    startA();
    send(1);
    send(2);
    AtomicInteger reads = new AtomicInteger();
    onClockRead =
        () -> {
          if (Thread.currentThread().getName().equals("defcon-import")
              && reads.incrementAndGet() == 1) {
            throw new OutOfMemoryError();
          }
        };

    restartB(builder -> builder);

    awaitSeen("{n=1}", "{n=2}");
    assertThat(b.incidents).singleElement().asString().contains("heap was full");
    b.takeIncidents();
  }

  @Test
  void theSendersProtocolIsNewer() throws Exception {
    startA();
    send(1);
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer
          .send(new ProducerRecord<>(b.address.topic(), new byte[] {'D', 'F', 'C', 'N', 2, 42}))
          .get();
    }
    send(2);
    restartB(builder -> builder);
    await(() -> seen.size() == 2);

    restartB(builder -> builder);

    awaitAside(1);
    await(() -> b.incidents.size() == 2);
    assertThat(b.incidents).allMatch(one -> one.message().contains("later release"));
    b.takeIncidents();
  }

  private void startA() throws Exception {
    introduce(a, b);
    a.start(new KafkaTransport(settings));
  }

  private void send(int n) {
    a.publish(e -> e.addPart("n", n));
    assertThat(a.node.flush(PATIENCE)).isTrue();
  }

  private void restartB(UnaryOperator<NodeBuilder> change) throws Exception {
    b.reset(identity());
    introduce(b, a);
    change.apply(b.builder);
    seen = b.watch(Label.PUBLIC, "n > 0");
    b.start(new KafkaTransport(settings));
  }

  private void awaitAside(long records) {
    await(() -> b.node.setAside() == records);
  }

  private void awaitSeen(String... events) {
    await(() -> seen.size() >= events.length);
    awaitAside(0);
    assertThat(seen).containsExactly(events);
  }
}
