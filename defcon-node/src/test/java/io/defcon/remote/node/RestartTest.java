package io.defcon.remote.node;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Port;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a node keeps, and what it does while Kafka or its own host is behind. */
class RestartTest extends NodeTestBase {
  @Test
  void aSenderWhoseEpochHasGoneBackIsNamedWithTheCure() throws Exception {
    join(a, b);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    now = BEGINNING.plusSeconds(3_600);
    start();
    a.publish(e -> e.addPart("n", 1));
    settle();

    for (int hour : new int[] {0, 2}) {
      a.reset(identity());
      Files.delete(a.folder.resolve("position"));
      now = BEGINNING.plusSeconds(3_600L * hour);
      introduce(a, b);
      start();
      a.publish(e -> e.addPart("n", 2 + hour));
      settle();
    }

    assertThat(seen).containsExactly("{n=1}", "{n=4}");
    assertThat(b.incidents).singleElement().asString().contains("01:00:00Z", "after that time");
    assertThat(b.node.lost()).isEqualTo(1);
    b.takeIncidents();
  }

  @Test
  void aPeerWhoseAddressIsRenewedGetsTheDelegationsThatItMissed() throws Exception {
    Address fresh = b.address;
    b.address = b.key.address(fresh.topic(), BEGINNING.minusSeconds(1));
    join(a, b);
    delegate(a, a.nameOf("red"), b);
    Tag red = b.tag(a.nameOf("red"));
    start();
    assertThat(a.takeIncidents()).containsExactly(Incident.Kind.EXPIRED);

    a.node.renew(fresh);
    settle();

    assertThat(b.node.trust("a", red, Duration.ofHours(1)).parent()).isPresent();
  }

  @Test
  void aNodeGoesOnWhereItLeftOffWithTheSameTagsAndTheTrustThatItWasSent() throws Exception {
    TagName red = a.nameOf("red");
    join(a, b);
    Tag here = a.tag(red);
    start();
    a.node.trust("b", here, Duration.ofHours(1));
    a.publish(e -> e.addSecretPart("n", 1, here));
    settle();
    b.reset(identity());
    a.publish(e -> e.addSecretPart("n", 2, here));
    a.node.flush(PATIENCE);
    a.reset(identity()); // It has forgotten the delegation, so b must prove it.
    join(a, b);
    List<String> believed = a.watch(Label.endorsed(a.tag(red)), "reply > 0");
    Tag there = b.tag(red);
    List<String> seen = b.watch(Label.secret(there), "n > 0");
    start();
    b.publish(Label.endorsed(there), e -> e.addPart("reply", 1));
    settle();
    assertThat(seen).containsExactly("{n=2}");
    assertThat(believed).containsExactly("{reply=1}");
    for (String file : List.of("", "position", "delegations")) {
      assertThat(
              PosixFilePermissions.toString(Files.getPosixFilePermissions(b.folder.resolve(file))))
          .endsWith("------");
    }
  }

  @Test
  void aPositionIsNotSavedWhileAHandlerStillHasTheEvent() throws Exception {
    join(a, b);
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    AtomicInteger saves = new AtomicInteger();
    b.builder.beforeSaving(time -> saves.incrementAndGet() > 0);
    b.defcon
        .openPort("slow", Label.PUBLIC)
        .subscribe(
            Filter.any(),
            e -> {
              entered.countDown();
              finish.await();
            });
    start();
    String before = Files.readString(b.folder.resolve("position"));
    a.publish(e -> e.addPart("n", 1));
    entered.await();
    assertThat(b.node.flush(Duration.ofMillis(1_500))).isFalse();
    assertThat(saves).hasValue(0);
    assertThat(b.folder.resolve("position")).hasContent(before);
    finish.countDown();
    await(() -> !read(b.folder.resolve("position")).equals(before));
  }

  @Test
  void whatAHostCouldNotWriteOutIsReadAgain() throws Exception {
    join(a, b);
    b.builder.beforeSaving(time -> false);
    start();
    a.publish(e -> e.addPart("n", 1));
    settle();
    b.reset(identity());
    introduce(b, a);
    List<String> again = b.watch(Label.PUBLIC, "n > 0");
    start();
    assertThat(again).containsExactly("{n=1}");
  }

  @Test
  void anOutageBacksUpIntoThePortsAndNothingIsLostOrReordered() throws Exception {
    join(a, b);
    a.builder.buffer(100);
    List<String> seen = b.watch(Label.PUBLIC, "n >= 0");
    start();
    transport.setDown(true);
    Port port = a.defcon.openPort("feed", Label.PUBLIC);
    int accepted = 0;
    while (port.tryPublish(port.createEvent().addPart("n", accepted))) {
      assertThat(a.defcon.awaitIdle(PATIENCE)).isTrue();
      assertThat(++accepted).as("the ports are held in the end").isLessThan(20_000);
    }
    transport.setDown(false);
    port.publish(port.createEvent().addPart("n", accepted));
    settle();
    assertThat(seen)
        .isEqualTo(IntStream.rangeClosed(0, accepted).mapToObj(n -> "{n=" + n + "}").toList());
  }

  @Test
  void aFolderServesOneNodeAtATimeAndOneKey() throws Exception {
    start();
    NodeHost other = new NodeHost("a", folder, clock);
    hosts.add(other);
    assertThatThrownBy(() -> other.start(transport)).hasMessageContaining("stop it first");
    a.close();
    assertThatThrownBy(() -> other.start(transport))
        .hasMessageContaining("each key its own folder");
  }

  @Test
  void aDamagedPositionIsRefusedAndLeftAsItIs() throws Exception {
    start();
    a.reset(identity());
    Path file = a.folder.resolve("position");
    String cut = Files.readString(file).substring(0, 40);
    Files.writeString(file, cut);
    assertThatThrownBy(() -> a.start(transport)).hasMessageContaining("damaged or cut short");
    assertThat(file).hasContent(cut);
  }

  @Test
  void settingsThatWouldLoseOrReorderEventsAreRefused() {
    for (String setting :
        List.of("acks=1", "producer.enable.idempotence=false", "transactional.id=x")) {
      String[] pair = setting.split("=");
      assertThatThrownBy(() -> a.builder.kafka(pair[0], pair[1]))
          .hasMessageContaining("Leave it out");
    }
    assertThatThrownBy(() -> a.builder.build(a.defcon)).hasMessageContaining("bootstrap.servers");
    a.builder.kafka("bootstrap.servers", "127.0.0.1:1").kafka("security.protocol", "SLL");
    assertThatThrownBy(() -> a.builder.build(a.defcon)).hasMessageContaining("security.protocol");
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
