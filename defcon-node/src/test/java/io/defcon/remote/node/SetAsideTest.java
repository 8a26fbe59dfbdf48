package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.FORGOTTEN;
import static io.defcon.remote.node.Incident.Kind.LOST;
import static io.defcon.remote.node.Incident.Kind.MISADDRESSED;
import static io.defcon.remote.node.Incident.Kind.REPLAYED;
import static io.defcon.remote.node.Incident.Kind.SET_ASIDE;
import static io.defcon.remote.node.Incident.Kind.STORAGE;
import static io.defcon.remote.node.Incident.Kind.UNTRUSTED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import hosts.Quote;
import io.defcon.FreezableList;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.seal.RecordSealer;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sound record that cannot be delivered yet is kept, and comes once, when its cause is cured. */
@org.junit.jupiter.api.Tag("slow")
class SetAsideTest extends NodeTestBase {
  private static final Quote QUOTE = new Quote("BAC", 1, Quote.Side.BUY, "x");
  private List<String> seen;

  @Test
  void recordsOfAnExpiredAddressOutliveKafkaAndARestartAndKeepTheirOrder() throws Exception {
    Address fresh = expireAddress();
    send(1, 2);
    awaitAside(2);
    assertThat(seen).isEmpty();
    b.close();
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
    transport.wipe(b.address.topic());

    a.address = fresh;
    send(3);
    restartB(builder -> builder);

    assertThat(seen).containsExactly("{n=1}", "{n=2}", "{n=3}");
    awaitAside(0);
    restartB(builder -> builder);
    assertThat(seen).isEmpty();
    assertThat(b.folder.resolve("aside")).isEmptyDirectory();
  }

  @Test
  void whatIsSetAsideIsStillSealedAndForTheOwnerAlone() throws Exception {
    expireAddress();
    a.publish(e -> e.addPart("headline", "sunshine"));
    settle();
    b.close();

    Path file = asideFile();
    assertThat(Files.readString(file, ISO_8859_1))
        .startsWith("defcon-aside 1\n")
        .contains(new String(transport.records(b.address.topic()).get(0), ISO_8859_1))
        .doesNotContain("sunshine");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void aReplayOfWhatIsSetAsideTakesNoRoomAndIsNeverDelivered() throws Exception {
    Address fresh = expireAddress();
    send(1);
    byte[] record = transport.records(b.address.topic()).get(0);
    transport.append(b.address.topic(), record);
    settle();
    awaitAside(1);

    b.node.renew(fresh);
    awaitAside(0);
    transport.append(b.address.topic(), record);
    settle();

    assertThat(seen).containsExactly("{n=1}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED, REPLAYED, REPLAYED);
  }

  @Test
  void aSenderThatIsListedLaterIsHeardFromItsFirstRecord() throws Exception {
    introduce(a, b);
    start();
    send(1, 2);
    awaitAside(2);
    assertThat(b.node.imported()).isZero();

    restartB(builder -> builder);

    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.takeIncidents()).containsExactly(MISADDRESSED);
  }

  @Test
  void strangersWhoFillTheirShareCostNeitherAPeerNorALaterStrangerAnything() throws Exception {
    NodeHost late = host("late");
    introduce(late, b);
    b.builder.setAsideMib(1);
    Address fresh = expireAddress();
    for (int i = 0; i < 15; i++) {
      RecordSealer junk =
          new RecordSealer(new NodeKeyPairs(NodeKey.generate().toBytes()), b.key.id().toBytes(), 1);
      byte[] contents = new ByteWriter().fixed(1).raw(new byte[90_000]).toArray();
      transport.append(
          b.address.topic(), junk.seal(ByteBuffer.wrap(contents), b.address.receivingKey()));
    }
    send(1);
    late.publish(e -> e.addPart("n", 2));
    settle();
    b.node.renew(fresh);
    await(() -> seen.size() == 1);

    a.address = fresh;
    restartB(builder -> builder.setAsideMib(1).peer("late", late.address));

    assertThat(seen).containsExactly("{n=2}");
    awaitAside(15);
    assertThat(b.node.lost()).isZero();
    assertThat(b.takeIncidents()).containsOnly(MISADDRESSED, EXPIRED, SET_ASIDE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pastItsShareAPeersRecordsStayInKafkaWhileOtherPeersGoOn(boolean restart) throws Exception {
    NodeHost c = host("c");
    join(c, b);
    b.builder.setAsideMib(1);
    Address fresh = expireAddress();
    for (int n : IntStream.rangeClosed(1, 16).toArray()) {
      a.publish(e -> e.addPart("n", n).addPart("text", "x".repeat(90_000)));
      settle();
    }
    c.publish(e -> e.addPart("n", 99));
    settle();
    awaitAside(16);
    assertThat(seen).containsExactly("{n=99}");
    assertThat(Files.size(asideFile())).isLessThan((1 << 20) + MemoryTransport.MAX_RECORD_BYTES);

    seen.clear();
    if (restart) {
      a.address = fresh;
      restartB(builder -> builder.setAsideMib(1).peer("c", c.address));
    } else {
      b.node.renew(fresh);
    }
    await(() -> seen.size() >= 16);
    settle();
    awaitAside(0);

    assertThat(seen.stream().map(event -> event.substring(0, event.indexOf(','))))
        .isEqualTo(IntStream.rangeClosed(1, 16).mapToObj(n -> "{n=" + n).toList());
    assertThat(b.takeIncidents()).containsExactly(EXPIRED, SET_ASIDE);
  }

  @Test
  void aRecordPastItsLifetimeHoldsUpNoOtherAndComesWithGrace() throws Exception {
    join(a, b);
    a.builder.lifetime(Duration.ofMinutes(1));
    a.start(transport);
    send(1);
    now = now.plusSeconds(120);
    send(2);
    restartB(builder -> builder.grace(Duration.ofSeconds(60)));
    assertThat(seen).containsExactly("{n=2}");
    awaitAside(1);

    restartB(builder -> builder.grace(Duration.ofSeconds(61)));

    assertThat(seen).containsExactly("{n=1}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void aRecordComesByItselfOnceAFastClockIsSetRight() throws Exception {
    join(a, b);
    a.start(transport);
    send(1);
    now = now.plus(Duration.ofDays(8));
    restartB(builder -> builder);
    awaitAside(1);

    now = BEGINNING;

    await(() -> seen.size() == 1);
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void anEndorsementThatRanOutOnTheWayWaitsForNewTrustAndIsNotBelievedBefore() throws Exception {
    TagName exchange = b.nameOf("exchange");
    join(a, b);
    a.builder.delegation(b.key.delegate(exchange, a.key.id(), BEGINNING.plusSeconds(60)));
    Label there = Label.endorsed(a.tag(exchange));
    List<String> believed = b.watch(Label.endorsed(b.tag(exchange)), "n > 0");
    seen = b.watch(Label.PUBLIC, "n > 0");
    a.start(transport);
    a.publish(there, e -> e.addPart("n", 1));
    send(2);
    now = now.plusSeconds(60);
    start();
    awaitAside(1);
    assertThat(believed).isEmpty();

    b.node.add(b.key.delegate(exchange, a.key.id(), NodeHost.FAR));
    awaitAside(0);
    settle();

    assertThat(believed).containsExactly("{n=1}");
    assertThat(seen).containsExactly("{n=2}", "{n=1}");
    assertThat(b.takeIncidents()).containsExactly(UNTRUSTED);
    a.close();
    assertThat(a.takeIncidents()).isSubsetOf(EXPIRED);
  }

  @Test
  void anEventWithAnUnknownTypeWaitsWholeAndItsNeighboursAreNotRepeated() throws Exception {
    join(a, b);
    a.builder.share(Quote.class, Quote.Side.class);
    a.start(transport);
    a.unit(
        c -> {
          c.publish(c.createEvent().addPart("n", 1));
          c.publish(c.createEvent().addPart("n", 2).addPart("quote", QUOTE));
          c.publish(c.createEvent().addPart("n", 3));
        });
    settle();
    restartB(builder -> builder);
    assertThat(seen).containsExactly("{n=1}", "{n=3}");
    awaitAside(1);

    restartB(builder -> builder.share(Quote.class, Quote.Side.class));

    assertThat(seen).containsExactly("{n=2, quote=" + QUOTE + "}");
    assertThat(b.takeIncidents()).containsExactly(SET_ASIDE);
  }

  @Test
  void aSecretPartThatWaitsNeitherDelaysNorRepeatsThePublicOnes() throws Exception {
    TagName red = b.nameOf("red");
    join(a, b);
    a.builder.share(Quote.class, Quote.Side.class);
    Tag there = a.tag(red);
    a.start(transport);
    a.publish(e -> e.addPart("n", 1).addSecretPart("quote", QUOTE, there));
    settle();
    restartB(builder -> builder);
    assertThat(seen).containsExactly("{n=1}");

    b.reset(identity());
    introduce(b, a);
    b.builder.share(Quote.class, Quote.Side.class);
    seen = b.watch(Label.PUBLIC, "n > 0");
    List<String> secret = b.watch(Label.secret(b.tag(red)), "quote IS NOT NULL");
    start();
    awaitAside(0);
    settle();

    assertThat(seen).isEmpty();
    assertThat(secret).containsExactly("{n=1, quote=" + QUOTE + "}");
    assertThat(b.takeIncidents()).containsExactly(SET_ASIDE, FORGOTTEN);
  }

  @Test
  void anEventOverThisRuntimesSizeLimitWaitsUntilThatIsRaised() throws Exception {
    join(a, b);
    a.start(transport);
    Object doubled = List.of("x".repeat(1_000));
    for (int level = 0; level < 10; level++) {
      FreezableList<Object> twice = new FreezableList<>();
      twice.addAll(List.of(doubled, doubled));
      doubled = twice;
    }
    Object large = doubled;
    String half = "x".repeat(600_000);
    a.publish(e -> e.addPart("n", 1).addPart("small to send", large));
    settle();
    a.publish(e -> e.addPart("n", 2).addPart("one", half).addPart("other", half));
    send(3);

    b.reset(runtime -> runtime.limits(Limits.defaults().with(Limit.VALUE_MIB, 1)));
    introduce(b, a);
    seen = b.watch(Label.PUBLIC, "n > 0");
    start();
    awaitAside(2);
    assertThat(seen).containsExactly("{n=3}");
    assertThat(b.incidents).singleElement().asString().contains("VALUE_MIB");
    b.takeIncidents();

    restartB(builder -> builder);
    assertThat(seen).extracting(event -> event.substring(0, 4)).containsExactly("{n=1", "{n=2");
  }

  /** The clock is read once as a record is opened, and once as it is decoded. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aRecordThatMeetsAFullHeapComesWithoutARestartAndInItsTurn(int failing) throws Exception {
    join(a, b);
    a.start(transport);
    send(1, 2);
    AtomicInteger reads = new AtomicInteger();
    onClockRead =
        () -> {
          if (Thread.currentThread().getName().equals("defcon-import")
              && reads.incrementAndGet() == failing) {
            throw new OutOfMemoryError();
          }
        };

    restartB(builder -> builder);
    await(() -> seen.size() == 2);

    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.incidents).singleElement().asString().contains("heap was full");
    b.takeIncidents();
  }

  @Test
  void aRecordThatMeetsAMissingClassComesOnceThatIsThere() throws Exception {
    join(a, b);
    a.builder.share(Fragile.class);
    a.start(transport);
    a.publish(e -> e.addPart("n", 1).addPart("value", new Fragile(1)));
    settle();
    Fragile.NEXT_FAILURE.set(new NoClassDefFoundError());

    restartB(builder -> builder.share(Fragile.class));

    await(() -> seen.size() == 1);
    assertThat(b.takeIncidents()).containsExactly(SET_ASIDE);
  }

  @Test
  void aRecordOfALaterProtocolIsKeptOnceAndHoldsUpNothing() throws Exception {
    join(a, b);
    start();
    byte[] later = {'D', 'F', 'C', 'N', 2, 42};
    transport.append(b.address.topic(), later);
    settle();

    transport.append(b.address.topic(), later);
    restartB(builder -> builder);
    send(1);

    assertThat(seen).containsExactly("{n=1}");
    assertThat(b.node.setAside()).isEqualTo(1);
    assertThat(b.incidents).hasSize(2).allMatch(one -> one.message().contains("later release"));
    b.takeIncidents();
  }

  @Test
  void aPositionThatWasNotSavedLeavesNothingSetAsideTwice() throws Exception {
    b.builder.beforeSaving(time -> false);
    Address fresh = expireAddress();
    send(1, 2);

    a.address = fresh;
    restartB(builder -> builder);

    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.takeIncidents()).containsExactly(EXPIRED);
  }

  @ParameterizedTest
  @CsvSource({"true, 2", "false, 1"})
  void aFileThatIsDeletedOrDamagedIsCountedAsLost(boolean deleted, int lost) throws Exception {
    Address fresh = expireAddress();
    send(1, 2);
    b.close();
    byte[] bytes = Files.readAllBytes(asideFile());
    bytes[bytes.length - 20] ^= 1;
    Files.write(asideFile(), bytes);
    if (deleted) {
      Files.delete(asideFile());
    }

    a.address = fresh;
    restartB(builder -> builder);

    assertThat(seen).hasSize(2 - lost);
    assertThat(b.node.lost()).isEqualTo(lost);
    assertThat(b.takeIncidents()).containsExactly(EXPIRED, LOST);
  }

  @Test
  void aRecordThatCannotBeWrittenStaysInKafka() throws Exception {
    Address fresh = expireAddress();
    Path blocker = Files.createFile(b.folder.resolve("aside"));
    send(1, 2);
    awaitAside(2);
    Files.delete(blocker);

    a.address = fresh;
    restartB(builder -> builder);

    assertThat(seen).containsExactly("{n=1}", "{n=2}");
    assertThat(b.takeIncidents()).contains(STORAGE).doesNotContain(LOST);
  }

  /** Starts the nodes, of which b has an expired address of a's. Gives a good one. */
  private Address expireAddress() throws Exception {
    Address fresh = a.address;
    a.address = a.key.address(fresh.topic(), BEGINNING);
    join(a, b);
    seen = b.watch(Label.PUBLIC, "n > 0");
    start();
    return fresh;
  }

  private void send(int... numbers) {
    for (int n : numbers) {
      a.publish(e -> e.addPart("n", n));
      settle();
    }
  }

  private void restartB(UnaryOperator<NodeBuilder> settings) throws Exception {
    b.reset(identity());
    introduce(b, a);
    settings.apply(b.builder);
    seen = b.watch(Label.PUBLIC, "n > 0");
    start();
  }

  private void awaitAside(long records) {
    await(() -> b.node.setAside() == records);
  }

  private Path asideFile() throws IOException {
    try (Stream<Path> files = Files.list(b.folder.resolve("aside"))) {
      return files.findAny().orElseThrow();
    }
  }

  /** A host's type that can fail to be made. */
  public record Fragile(int n) {
    static final AtomicReference<Error> NEXT_FAILURE = new AtomicReference<>();

    public Fragile {
      Error failure = NEXT_FAILURE.getAndSet(null);
      if (failure != null) {
        throw failure;
      }
    }
  }
}
