package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.FreezableList;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The gateway beside the runtime's other parties. */
@Tag("slow")
class UnitsTest extends Fleet {
  record Position(double lat, String name) {}

  private Path echoJar() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Echo.java"),
            """
            import io.defcon.*;
            public class Echo implements Unit {
              public void start(UnitContext c) {
                c.subscribe(Filter.exists("id"), e -> c.publish(c.createEvent().addPart("saw", e.toString())));
              }
            }
            """);
    Path classes = Files.createDirectory(folder.resolve("classes"));
    Path jar = folder.resolve("echo.jar");
    tool("javac", "-proc:none", "-d", classes.toString(), source.toString());
    tool("jar", "-cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  @Test
  void aPolicyBindsASandboxedUnitAndAllThatItPassesOn() throws IOException {
    start();
    assign("truck-7", "for-a");
    assign("truck-9", "for-b");
    fleet
        .put(
            "/v1/policies/c", "{`audience`: `for-customs`, `constraints`: [], `fields`: [`cargo`]}")
        .expect(201);
    try (UnitJar jar = Sandbox.create().load(echoJar())) {
      defcon.deploy("of-a", UnitSpec.of(jar.unitClass("Echo")).input(Label.secret(tagA)));
      defcon.deploy("public", UnitSpec.of(jar.unitClass("Echo")));
    }
    Feed ofCustoms = customs.watch("saw IS NOT NULL");
    Feed ofB = b.watch("saw IS NOT NULL");

    publish("[{`id`: `truck-7`, `cargo`: `tea`}, {`id`: `truck-9`}]");

    assertThat(allEventsOf(ofCustoms)).containsExactly("{`saw`:`Event{id=truck-7}`}");
    assertThat(allEventsOf(ofB)).isEmpty();
  }

  @Test
  void everyKindOfValueHasAForm() throws IOException {
    start();
    Feed feed = a.watch("TRUE");
    Port port = defcon.openPort("host", Label.PUBLIC);

    port.publish(
        port.createEvent()
            .addPart("char", 'B')
            .addPart("numbers", List.of(1, 1.5f, 13.8, Double.NaN))
            .addPart("time", Instant.EPOCH)
            .addPart("bytes", new byte[] {1, 2, 3})
            .addPart("record", new Position(1, "x"))
            .addPart("enum", Privilege.ADD)
            .addPart("pairs", Map.of(1, Set.of(2)))
            .addPart("tag", tagB));

    assertThat(allEventsOf(feed))
        .containsExactly(
            "{`char`:`B`,`numbers`:[1,1.5,13.8,`NaN`],`time`:`1970-01-01T00:00:00Z`,`bytes`:`AQID`,"
                + "`record`:{`lat`:1.0,`name`:`x`},`enum`:`ADD`,`pairs`:[[1,[2]]],`tag`:`"
                + tagB
                + "`}");
  }

  @Test
  void aDecoyShowsAsARivalVersionUnlessEventsAreAskedForAsPublished() throws IOException {
    startOpen(builder());
    defcon
        .openPort("decoy", Label.PUBLIC)
        .subscribe(Filter.eq("n", 1), event -> event.addPart("n", 2).addPart("in", Map.of("k", 2)));
    Feed fooled = a.watch("n = 2");
    Feed wary = a.open(Feed.Kind.SOCKET, "/v1/events?selector=n%3D2&asPublished=true");

    publish("{`n`: 1, `in`: {`k`: 1}}");

    assertThat(fooled.nextText().replace('"', '`'))
        .endsWith("`event`:{`n`:1,`in`:{`k`:1}},`versions`:{`n`:[1,2],`in`:[{`k`:1},{`k`:2}]}}");
    assertThat(allEventsOf(wary)).isEmpty();
  }

  @Test
  void aValueThatIsTooLongAsJsonIsReportedAsMissedAndTheStreamGoesOn() throws IOException {
    start(builder().limit(GatewayLimit.BACKLOG_BYTES, 8 << 20));
    Feed feed = a.watch("TRUE");
    Port port = defcon.openPort("host", Label.PUBLIC);
    List<Object> doubled = new FreezableList<>(List.of("x".repeat(12 << 10)));
    for (int level = 0; level < 10; level++) {
      doubled = new FreezableList<>(List.of(doubled, doubled));
    }

    port.publish(port.createEvent().addPart("x", doubled));
    port.publish(port.createEvent().addPart("x", BigInteger.ONE.shiftLeft(1_000_000)));
    port.publish(port.createEvent().addPart("x", "more than a client may send".repeat(100_000)));

    assertThat(feed.next().get("detail").asText()).contains("bytes as JSON");
    assertThat(feed.next().get("type").asText()).isEqualTo("missed");
    assertThat(feed.next().at("/event/x").asText()).hasSize(2_700_000);
    assertThat(notices).hasSize(2).last().asString().contains("subscribers missed it (2 so far)");
  }

  @Test
  void aStreamWithItsOwnSelectorBeginsWithTheRetainedEventsThatItMaySee() throws IOException {
    start();
    defcon.retain(Filter.any(), "id", genuine);
    assign("truck-7", "for-a");
    assign("truck-9", "for-b");
    publish("[{`id`: `truck-7`, `n`: 1}, {`id`: `truck-9`}, {`id`: `truck-7`, `n`: 2}]");
    assertThat(defcon.awaitIdle(DAY)).isTrue();

    assertThat(allEventsOf(a.watch("TRUE"))).containsExactly("{`id`:`truck-7`,`n`:2}");
  }

  @Test
  void clientsAreSpreadOverTheWorkers() throws IOException {
    Set<Thread> workers = ConcurrentHashMap.newKeySet();
    start();
    List<Feed> feeds = List.of(a.watch("TRUE"), b.watch("TRUE"));
    Port port = defcon.openPort("host", Label.PUBLIC);
    // Each worker writes a part for its own subscribers, through the record's accessor.
    Witness.threads = workers;

    port.publish(port.createEvent().addPart("x", new Witness(1)));

    assertThat(feeds).allSatisfy(feed -> assertThat(feed.next().has("event")).isTrue());
    assertThat(workers).hasSize(2);
  }

  record Witness(int n) {
    static volatile Set<Thread> threads;

    @Override
    public int n() {
      threads.add(Thread.currentThread());
      return n;
    }
  }
}
