package io.defcon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import cases.Busy;
import cases.Callbacks;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.host.UnitHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A child JVM has a worker of its own and gets its deliveries in batches, which no unit can tell.
 */
@org.junit.jupiter.api.Tag("slow")
class BatchTest extends HostTest {
  private static final int EVENTS = 3_000;

  @Override
  int workers() {
    return 1;
  }

  @Test
  void unitsSeeWhatTheyWouldOneDeliveryAtATime() {
    Map<Long, List<String>> woven = saidAt(Level.WOVEN);
    assertThat(woven.values())
        .hasSize(3)
        .allSatisfy(
            said ->
                assertThat(said)
                    .hasSizeGreaterThan(EVENTS / 3)
                    .anyMatch(text -> text.contains("hidden"))
                    .anyMatch(text -> text.startsWith("odd")));

    assertThat(saidAt(Level.PROCESS)).isEqualTo(woven);
  }

  private Map<Long, List<String>> saidAt(Level level) {
    restart(Limits.defaults());
    List<Event> said = watch(Label.PUBLIC, "said IS NOT NULL");
    for (long seed = 1; seed <= 3; seed++) {
      level.deploy(
          defcon,
          "fickle",
          level
              .spec(Busy.Fickle.class)
              .config("secret", red)
              .config("seed", seed)
              .config("last", EVENTS / 2 * seed)
              .grant(red, Privilege.ADD, Privilege.REMOVE));
    }
    for (int n = 0; n < EVENTS; n++) {
      Event event =
          port.createEvent()
              .addPart(n % 7 == 0 ? Label.secret(red) : Label.PUBLIC, "type", "x")
              .addPart("n", n)
              .addPart("odd", n % 2 == 1)
              .addSecretPart("hidden", n, red);
      Tag key = defcon.createTag("key");
      port.publish(
          n % 50 == 0
              ? event.addPart("key", key).attachPrivilegeToPart("key", key, Privilege.ADD)
              : event);
    }
    assertThat(takeThrown())
        .isNotEmpty()
        .allSatisfy(thrown -> assertThat(thrown).hasMessage("on purpose"));
    assertThat(said.stream().map(event -> event.get("made", Tag.class).toString()).distinct())
        .hasSameSizeAs(said);
    assertThat(said).allMatch(event -> defcon.nameOf(event.get("made", Tag.class)).equals("made"));
    return said.stream()
        .collect(
            Collectors.groupingBy(
                event -> event.getLong("by"),
                Collectors.mapping(event -> event.getString("said"), Collectors.toList())));
  }

  @Test
  void noOtherUnitWaitsForAChild() {
    CountDownLatch open = new CountDownLatch(1);
    defcon.openStatelessGate(
        "wait", Label.PUBLIC, Label.PUBLIC, (caller, n) -> open.await(1, TimeUnit.MINUTES));
    UnitHandle slow = Level.PROCESS.deploy(defcon, "slow", Level.PROCESS.spec(Busy.Waiting.class));
    UnitHandle quick = defcon.deploy("quick", Level.WOVEN.spec(Callbacks.Counting.class));

    IntStream.range(0, 100)
        .forEach(n -> port.publish(port.createEvent().addPart("type", "x").addPart("n", n)));
    await(() -> quick.counters().deliveries() == 100);
    assertThat(slow.counters().deliveries()).isLessThanOrEqualTo(1);

    open.countDown();
    settle();
    assertThat(slow.counters().deliveries()).isEqualTo(100);
  }

  @Test
  void aUnitThatFailsInTheHostDoesNotTakeTheRestOfItsBatch() {
    defcon.openStatelessGate(
        "wait",
        Label.PUBLIC,
        Label.PUBLIC,
        (caller, n) -> {
          if (n.equals(500L)) {
            throw new StackOverflowError();
          }
          return n;
        });
    UnitHandle before =
        Level.PROCESS.deploy(defcon, "before", Level.PROCESS.spec(Callbacks.Counting.class));
    UnitHandle failing =
        Level.PROCESS.deploy(defcon, "failing", Level.PROCESS.spec(Busy.Waiting.class));
    Level.PROCESS.deploy(defcon, "after", Level.PROCESS.spec(Callbacks.Counting.class));

    feed("x", 1_000);

    assertThat(takeThrown()).contains(failing.failure().orElseThrow());
    assertThat(before.state()).isEqualTo(UnitHandle.State.RUNNING);
    defcon.close();
    assertThat(seen).containsExactly(Map.of("x", 1_000L), Map.of("x", 1_000L));
  }

  @Test
  void aChildGetsWhatWasRetainedBeforeItsWorkerBegan() {
    Subscription retained = defcon.retain(Filter.exists("price"), "symbol");
    List.of(1, 2)
        .forEach(
            price ->
                port.publish(port.createEvent().addPart("symbol", "A").addPart("price", price)));
    port.publish(port.createEvent().addPart("symbol", "B").addPart("price", 3));

    Level.PROCESS.deploy(defcon, "first", Level.PROCESS.spec(Busy.Quoting.class));
    send(event -> event.addPart("symbol", "B").addPart("price", 4));
    assertThat(seen).containsExactly("A2", "B3", "B4");

    seen.clear();
    Level.PROCESS.deploy(defcon, "second", Level.PROCESS.spec(Busy.Quoting.class));
    settle();
    assertThat(seen).containsExactly("A2", "B4");

    retained.cancel();
    Level.PROCESS.deploy(defcon, "third", Level.PROCESS.spec(Busy.Quoting.class));
    settle();
    assertThat(seen).hasSize(2);
  }
}
