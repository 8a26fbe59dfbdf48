package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import hosts.Quote;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.transfer.RawParts;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Files and records as each version wrote them. They are never to be made again. */
class FormatTest extends NodeTestBase {
  static final List<Object> VALUES =
      List.of(
          true,
          false,
          (byte) 1,
          (short) 2,
          3,
          4L,
          5f,
          6.0,
          'c',
          "text",
          "τ",
          BigInteger.TEN,
          new BigDecimal("13.80"),
          new UUID(1, 2),
          new FreezableBytes(new byte[] {7}),
          Instant.EPOCH,
          Duration.ofMillis(1),
          LocalDate.EPOCH,
          LocalTime.NOON,
          LocalDateTime.parse("2030-01-01T10:00"),
          OffsetDateTime.parse("2030-01-01T10:00+01:00"),
          ZonedDateTime.parse("2030-01-01T10:00Z[Europe/London]"),
          DayOfWeek.MONDAY,
          Set.of(1),
          Map.of("k", "v"),
          Label.PUBLIC,
          new Quote("BAC", 13, Quote.Side.BUY, "x"));

  @Test
  void aNodeOfVersion1GoesOnWithItsKeyItsPositionItsTrustAndItsUnreadRecords() throws Exception {
    NodeKey key = Credential.read(stored("b.key"), NodeKey.class);
    Address own = Credential.read(stored("b.address"), Address.class);
    Delegation delegation = Credential.read(stored("red.delegation"), Delegation.class);
    stored("position");
    stored("delegations");
    for (String record : Files.readAllLines(stored("records"))) {
      transport.append(own.topic(), Base64.getDecoder().decode(record));
    }
    Tag red = b.defcon.createTag("red");
    b.builder =
        Node.builder(key, own, folder)
            .clock(clock)
            .listener(b.incidents::add)
            .peer("a", Credential.read(stored("a.address"), Address.class))
            .share(Quote.class, Quote.Side.class)
            .tag(red, delegation.tag());
    List<Event> secret = new CopyOnWriteArrayList<>();
    b.defcon
        .openPort("desk", Label.secret(red).plusIntegrity(red))
        .subscribe(Filter.any(), secret::add);
    List<String> open = b.watch(Label.PUBLIC, "n > 0");
    List<String> released = b.watch(Label.PUBLIC, "later");
    start();

    assertThat(open).containsExactly("{n=2}");
    assertThat(released).containsExactly("{later=true, n=2}");
    assertThat(secret).hasSize(1);
    assertThat(secret.get(0).get("values", Object.class)).isEqualTo(VALUES);
    assertThat(secret.get(0).getDouble("price")).isEqualTo(13.8);
    assertThat(RawParts.privileges(secret.get(0).readPart("tag").get(0)))
        .containsExactly(Map.entry(red, Privilege.REMOVE));
    assertThat(b.node.trust("a", red, Duration.ofHours(1)).parent()).contains(delegation);
  }

  /** A position of version 2, with two records set aside and one unread in a former topic. */
  @Test
  void aNodeGoesOnWithWhatItHadSetAside() throws Exception {
    NodeKey key = Credential.read(stored("b.key"), NodeKey.class);
    Address sender = Credential.read(stored("position-2", "a.address"), Address.class);
    stored("position-2", "position");
    Files.createDirectory(folder.resolve("aside"));
    Files.move(
        stored("position-2", "records.aside"), folder.resolve("aside/" + sender.node() + ".0"));
    for (String record : Files.readAllLines(stored("position-2", "old.records"))) {
      transport.append("old", Base64.getDecoder().decode(record));
    }
    b.builder =
        Node.builder(key, key.address("new", NodeHost.FAR), folder)
            .clock(clock)
            .listener(b.incidents::add)
            .peer("a", sender)
            .share(Quote.class, Quote.Side.class);
    List<String> seen = b.watch(Label.PUBLIC, "n > 0");
    start();

    assertThat(seen)
        .extracting(event -> event.substring(0, 4))
        .containsExactly("{n=2", "{n=3", "{n=4");
    assertThat(seen.get(1)).contains("x".repeat(1_000));
  }

  private Path stored(String name) throws Exception {
    return stored("version-1", name);
  }

  private Path stored(String version, String name) throws Exception {
    Path file = folder.resolve(name);
    try (InputStream in = getClass().getResourceAsStream("/" + version + "/" + name)) {
      Files.copy(in, file);
    }
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }
}
