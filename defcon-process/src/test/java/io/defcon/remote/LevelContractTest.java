package io.defcon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import cases.Callbacks;
import cases.Flows;
import hosts.Basket;
import hosts.Quote;
import hosts.Unshared;
import io.defcon.Event;
import io.defcon.FreezableList;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Simulation;
import io.defcon.host.Snapshot;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitHandle.State;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What the runtime promises a unit, for one jar at each level, in a simulation, on one worker and
 * on three.
 */
@ParameterizedClass
@CsvSource({
  "TRUSTED,0",
  "TRUSTED,1",
  "TRUSTED,3",
  "WOVEN,0",
  "WOVEN,1",
  "WOVEN,3",
  "PROCESS,0",
  "PROCESS,1",
  "PROCESS,3"
})
@Tag("slow")
class LevelContractTest extends HostTest {
  private static final String ILLEGAL_STATE = IllegalStateException.class.getName();

  private final Level level;
  private final int workers;

  LevelContractTest(Level level, int workers) {
    this.level = level;
    this.workers = workers;
  }

  @Override
  int workers() {
    return workers;
  }

  private UnitHandle deploy(Class<? extends Unit> type) {
    return deploy(level.spec(type));
  }

  private UnitHandle deploy(UnitSpec spec) {
    UnitHandle handle = level.deploy(defcon, "unit", spec);
    settle();
    return handle;
  }

  private UnitSpec relay(Class<? extends Unit> type, String from, String to, int times) {
    return level.spec(type).config("from", from).config("to", to).config("times", times);
  }

  private UnitSpec relay(String from, String to, int times) {
    return relay(Callbacks.Relay.class, from, to, times);
  }

  @Test
  void stopTakesEffectAfterTheCallbackHasCompletedNormally() {
    List<Event> results = watch(Label.PUBLIC, "note = 1 OR type = 'after'");
    UnitHandle unit = deploy(Callbacks.Stopping.class);
    send("x");
    assertThat(seen).containsExactly(List.of("type", "note"), "onStop");
    assertThat(results).hasSize(2);
    assertThat(unit.state()).isEqualTo(State.STOPPED);
  }

  @Test
  void anExceptionFromStartFailsTheUnitAndKeepsItsTraceAndCause() {
    UnitHandle unit = deploy(Callbacks.Stillborn.class);
    send("x");
    assertThat(seen).isEmpty();
    Throwable failure = unit.failure().orElseThrow();
    assertThat(takeThrown()).containsExactly(failure);
    assertThat(failure)
        .isInstanceOf(IOException.class)
        .hasMessage("start")
        .cause()
        .isInstanceOf(ArithmeticException.class);
    assertThat(failure.getStackTrace()[0].getFileName()).isEqualTo("Callbacks.java");
  }

  @Test
  void anExceptionFromAHandlerDropsItsChangesAndTheUnitGoesOn() {
    List<Event> notes = watch(Label.PUBLIC, "note = 1");
    UnitHandle unit = deploy(Callbacks.Throwing.class);
    feed("x", 2);
    assertThat(unit.state()).isEqualTo(State.RUNNING);
    assertThat(takeThrown()).hasSize(2);
    assertThat(notes).isEmpty();
  }

  @Test
  void aUnitIsNeverReentered() {
    deploy(Callbacks.Recurring.class);
    send(e -> e.addPart("n", 1));
    assertThat(seen).containsExactly("in", "out", "in", "out");
  }

  @Test
  void eachPublishersEventsArriveOnceAndInOrder() {
    deploy(Callbacks.Counting.class);
    deploy(relay("go", "unit", 20_000));
    port.publish(port.createEvent().addPart("type", "go"));
    feed("port", 5_000);
    defcon.close();
    assertThat(seen).containsExactly(Map.of("unit", 20_000L, "port", 5_000L));
  }

  @Test
  void anEventPublishedAfterADeploymentOrAChildReachesIt() {
    for (int i = 0; i < 50; i++) {
      level.deploy(defcon, "u", level.spec(Callbacks.Parent.class).config("own", i));
      port.publish(port.createEvent().addPart("for", i));
    }
    settle();
    assertThat(seen).hasSize(50).containsOnly(true);
  }

  @Test
  void releasesFromAllWorkersMerge() {
    Stream.of("a", "b", "c")
        .forEach(part -> deploy(level.spec(Callbacks.Amending.class).config("part", part)));
    feed("x", 200);
    assertThat(seen).hasSize(600).containsOnly(true);
  }

  @Test
  void aTimerFiresUnlessItIsCancelled() {
    deploy(Callbacks.Timing.class);
    if (defcon instanceof Simulation simulation) {
      simulation.advance(Duration.ofSeconds(1));
    }
    await(() -> !seen.isEmpty());
    assertThat(seen).containsExactly("fired");
  }

  @Test
  void aPullUnitGetsEventsAndRunsItsHandlersWhileItWaits() {
    List<Event> notes = watch(Label.PUBLIC, "note > 0");
    UnitHandle unit = deploy(Callbacks.Pulling.class);
    send("push");
    send("pull");
    assertThat(notes).hasSize(1);
    send("pull");
    assertThat(seen).containsExactly(ILLEGAL_STATE, ILLEGAL_STATE, true, "onStop");
    assertThat(notes).hasSize(2);
    assertThat(unit.state()).isEqualTo(State.STOPPED);
  }

  @Test
  void aPullUnitIsStoppedEvenIfItSwallowsTheInterruption() {
    UnitHandle unit = deploy(Callbacks.Stubborn.class);
    unit.undeploy();
    assertThat(seen).containsExactly("interrupted", "onStop");
    assertThat(unit.state()).isEqualTo(State.STOPPED);
  }

  @Test
  void aPullUnitThatThrowsFails() {
    assertThat(deploy(Callbacks.Broken.class).state()).isEqualTo(State.FAILED);
    assertThat(takeThrown()).singleElement().isInstanceOf(IOException.class);
  }

  @Test
  void closeDeliversWhatWasAcceptedAndWhatFollowsThenStopsEveryUnit() {
    List<Event> results = watch(Label.PUBLIC, "type IN ('answer', 'farewell')");
    deploy(relay(Callbacks.Polite.class, "question", "answer", 1));
    IntStream.range(0, 1_000)
        .forEach(i -> port.publish(port.createEvent().addPart("type", "question")));
    defcon.close();
    assertThat(results).hasSize(1_001);
    assertThat(limits).isEmpty();
  }

  @Test
  void closeGivesUpOnAnEndlessExchange() {
    restart(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ofMillis(50)));
    UnitHandle unit = deploy(relay("ping", "ping", 1));
    port.publish(port.createEvent().addPart("type", "ping"));
    defcon.close();
    assertThat(unit.state()).isEqualTo(State.STOPPED);
    assertThat(limits).contains(Limit.DRAIN_TIME);
  }

  @Test
  void aUnitThatFeedsOnItsOwnEventsFailsAndOneThatAnswersDoesNot() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 2_000));
    UnitHandle auditor = deploy(relay("x", "audit", 3));
    UnitHandle runaway = deploy(relay("x", "x", 2));
    send("x");
    assertThat(runaway.state()).isEqualTo(State.FAILED);
    assertThat(auditor.state()).isEqualTo(State.RUNNING);
    assertThat(takeThrown()).singleElement().isInstanceOf(LimitExceededException.class);
  }

  @Test
  void aLoopThroughTwoDeploymentsFailsTheOneThatIsNotEssential() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 2_000));
    UnitHandle broker = deploy(relay("order", "trade", 3).essential());
    UnitHandle trader = deploy(relay("trade", "order", 2));
    send("order");
    assertThat(List.of(broker.state(), trader.state()))
        .containsExactly(State.RUNNING, State.FAILED);
    assertThat(takeThrown()).hasSize(1);
  }

  @Test
  void handlersPublishIntoAFullRuntimeWithoutWaiting() {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 4));
    List<Event> answers = watch(Label.PUBLIC, "type = 'answer'");
    deploy(relay("ask", "answer", 20));
    feed("ask", 100);
    assertThat(answers).hasSize(2_000);
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "SUBSCRIPTIONS",
        "TIMERS",
        "PARTS_PER_EVENT",
        "TAGS_PER_LABEL",
        "PUBLISHES_PER_CALLBACK"
      })
  void aUnitReachesItsOwnLimitAndNobodyElses(Limit limit) {
    restart(Limits.defaults().with(limit, 20));
    Stream.of("greedy", "modest")
        .forEach(
            who ->
                deploy(
                    level.spec(Callbacks.Greedy.class).config("from", who).config("limit", limit)));
    feed("greedy", 30);
    feed("modest", 1);
    int allowed = limit == Limit.SUBSCRIPTIONS ? 19 : 20;
    assertThat(seen).hasSize(allowed + 1).endsWith("greedy", "modest");
    assertThat(takeThrown())
        .hasSize(30 - allowed)
        .allMatch(LimitExceededException.class::isInstance);
    assertThat(limits).containsOnly(limit);
  }

  @Test
  void theCallThatMakesAnEventTooLargeThrows() {
    restart(Limits.defaults().with(Limit.VALUE_MIB, 1));
    deploy(level.spec(Callbacks.Bulky.class));
    feed("bulk", 1);
    assertThat(seen).containsExactly("a,c", "a,c", "a,c");
    assertThat(limits).containsOnly(Limit.VALUE_MIB);
  }

  @Test
  void aRegexThatRunsOutOfStackLosesOneEvent() {
    UnitHandle unit = deploy(level.spec(Callbacks.Matching.class));
    feed("match", 3);
    assertThat(seen).containsExactly(true, "finally", "finally", true, "finally");
    assertThat(takeThrown().get(0)).hasMessageContainingAll("regular expression", "[ab]*");
    assertThat(limits).isEmpty();
    assertThat(unit.failure()).isEmpty();
  }

  @Test
  void aUnitSeesOnlyThePartsThatFlowToIt() {
    deploy(Flows.Reader.class);
    send(e -> e.addSecretPart("secret", 1, red));
    send(e -> e.addSecretPart("secret", 1, red).addPart("open", 2));
    assertThat(seen).containsExactly("Event{open=2}");
  }

  @Test
  void readingAPartGrantsWhatItCarriesAndNoMore() {
    List<Event> open = watch(Label.PUBLIC, "copy IS NOT NULL");
    List<Event> closed = watch(Label.secret(red), "copy = 'plan'");
    deploy(level.spec(Flows.Climber.class).config("tag", red));
    send(
        e ->
            e.addPart("type", "x")
                .addSecretPart("secret", "plan", red)
                .addPart("key", red)
                .attachPrivilegeToPart("key", red, Privilege.ADD));
    String denied = PrivilegeException.class.getName();
    assertThat(seen).containsExactly(denied, List.of(true, false, false), denied);
    assertThat(open).isEmpty();
    assertThat(closed).hasSize(1);
  }

  @Test
  void everyPartOfAWideEventReadsAsInASmallOne() {
    deploy(level.spec(Flows.Lister.class).config("tag", red));
    List<Object> expected = new ArrayList<>(List.of("x"));
    send(
        e -> {
          e.addPart("type", "x").addSecretPart("hidden", 0, red);
          for (long n = 0; n < 140; n++) {
            e.addPart("n" + n, n);
            expected.add(n % 50 == 20 ? "several" : n);
            if (n % 64 == 3) {
              e.attachPrivilegeToPart("n" + n, red, Privilege.ADD);
              expected.add("granted");
            }
          }
          e.addPart("n20", 0).addPart("n70", 0).addPart("n120", 0);
        });
    expected.add(false);
    assertThat(seen).containsExactly(expected);
  }

  @Test
  void valuesComeBackAsTheyWent() {
    List<Event> echoes = watch(Label.PUBLIC, "out IS NOT NULL");
    deploy(Flows.Echo.class);
    List<Object> values =
        List.of(
            red,
            Label.secret(red),
            new Unshared("kept"),
            new Basket(new Basket.Hidden(1), frozen(new Basket.Hidden(2))),
            Map.of(red, Set.of(1, 1L)),
            "long".repeat(100_000),
            DayOfWeek.MONDAY,
            Instant.MAX);
    values.forEach(value -> send(e -> e.addPart("in", value)));
    assertThat(echoes).map(echo -> echo.get("out", Object.class)).isEqualTo(values);
  }

  private static List<Basket.Item> frozen(Basket.Item item) {
    FreezableList<Basket.Item> list = new FreezableList<>(List.of(item));
    list.freeze();
    return list;
  }

  @Test
  void aSharedRecordIsTheHostsOwnType() {
    deploy(Flows.Quoting.class);
    send(e -> e.addPart("quote", new Quote("BAC", 7, Quote.Side.BUY, red)));
    assertThat(seen).containsExactly(new Quote("AIG", 8, Quote.Side.SELL, red));
  }

  @ParameterizedTest
  @CsvSource({"false,open2", "true,open1"})
  void managedInstancesAreKeptPerLabelOrFresh(boolean fresh, String last) {
    deploy(level.spec(Flows.Manager.class).config("fresh", fresh).grant(red, Privilege.ADD));
    send(e -> e.addPart("p", "open"));
    send(e -> e.addSecretPart("p", "secret", red));
    send(e -> e.addPart("p", "open"));
    assertThat(seen).containsExactly("open1", "secret1", last);
  }

  @Test
  void stateIsRolledBackAndCarriedAcrossAReplacement() {
    UnitHandle unit = deploy(Flows.Tally.class);
    send("x");
    Snapshot one = unit.snapshot();
    send("x");
    unit.rollback(one);
    send("x");
    unit.replace(level.spec(Flows.Tally.class));
    send("x");
    assertThat(seen).containsExactly(1L, 2L, 2L, 3L);
  }
}
