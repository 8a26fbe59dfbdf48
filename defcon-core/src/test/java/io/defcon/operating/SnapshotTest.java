package io.defcon.operating;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.defcon.Event;
import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.StatefulUnit;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.Snapshot;
import io.defcon.host.UnitHandle;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Recorder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest extends OnEachRuntime {
  /** Adds up 'n', and says the sum when asked. */
  public static class Sum implements StatefulUnit, ManagedUnit {
    private UnitContext context;
    private long sum;

    @Override
    public void start(UnitContext unitContext) {
      context = unitContext;
      sum = context.handedOver(Long.class).orElse(0L);
      context.subscribe(Filter.exists("n"), e -> sum += e.getLong("n"));
      context.subscribe(type("say"), this::onEvent);
      context.subscribe(type("crash"), e -> e.getLong("absent"));
      context.subscribe(
          Filter.exists("raise"),
          e -> context.changeInOutLabel(LabelChange.ADD_SECRECY, e.get("raise", Tag.class)));
      context.subscribe(
          Filter.exists("lower"),
          e -> context.changeInOutLabel(LabelChange.REMOVE_SECRECY, e.get("lower", Tag.class)));
    }

    @Override
    public void onEvent(Event event) {
      context.publish(context.createEvent().addPart("sum", sum));
    }

    @Override
    public Object snapshot() {
      return sum < 0 ? new Object() : sum;
    }
  }

  /** The same on a thread of its own. */
  public static class PulledSum extends Sum implements PullUnit {
    @Override
    public void run(PullContext context) throws InterruptedException {
      context.getEvent();
    }
  }

  private void add(int n) {
    send(event -> event.addPart("n", n));
  }

  private List<Object> sums() {
    List<Object> sums = Recorder.synchronizedList();
    Subscription tap =
        defcon.tap(Filter.exists("sum"), event -> sums.add(event.parts().get(0).data()));
    send("say");
    tap.cancel();
    return sums;
  }

  @ParameterizedTest
  @ValueSource(classes = {Sum.class, PulledSum.class})
  void aSnapshotHasAllEarlierEventsAndARollbackUndoesTheLaterOnes(Class<? extends Unit> type) {
    UnitHandle unit = defcon.deployTrusted("sum", UnitSpec.of(type));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, 1_000).forEach(n -> port.publish(port.createEvent().addPart("n", 1)));

    Snapshot snapshot = unit.snapshot();
    add(5);
    unit.rollback(snapshot);
    add(7);

    assertThat(snapshot.state()).isEqualTo(1_000L);
    assertThat(sums()).containsExactly(1_007L);
  }

  @ParameterizedTest
  @ValueSource(classes = {Sum.class, PulledSum.class})
  void aReplacementCarriesTheLatestState(Class<? extends Unit> type) {
    UnitHandle unit = deploy(UnitSpec.of(type));
    add(1);
    Snapshot early = unit.snapshot();
    add(2);

    unit.replace(UnitSpec.of(Sum.class));
    assertThat(sums()).containsExactly(3L);
    unit.replace(UnitSpec.of(type), early);
    assertThat(sums()).containsExactly(1L);
  }

  @Test
  void aRollbackKeepsTheLabelAndALowerUnitCannotHaveTheState() {
    UnitHandle unit = deploy(UnitSpec.of(Sum.class).grant(red, Privilege.ADD, Privilege.REMOVE));
    Snapshot low = unit.snapshot();
    send(event -> event.addPart("raise", red));
    add(4);
    Snapshot high = unit.snapshot();

    unit.rollback(low);
    assertThat(List.of(unit.inputLabel(), unit.outputLabel(), high.label()))
        .containsOnly(Label.secret(red));
    send(event -> event.addPart("lower", red));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> unit.rollback(high))
        .withMessageContaining("secret to 'red'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> defcon.deployTrusted("copy", UnitSpec.of(Sum.class), high));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                defcon.deployTrusted(
                    "copy", UnitSpec.of(Sum.class).input(Label.endorsed(green)), low))
        .withMessageContaining("endorsement 'green'");
    defcon.deployTrusted("copy", UnitSpec.of(Sum.class).input(Label.secret(red, blue)), high);
    assertThat(sums()).containsExactlyInAnyOrder(0L, 4L);
  }

  private void crashAndAwaitRestart(UnitHandle unit) {
    send("crash");
    while (unit.state() != UnitHandle.State.RUNNING) {
      if (workers == 0) {
        simulation().advance(Duration.ofMillis(1));
      }
      Thread.onSpinWait();
    }
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void aRestartBeginsFromTheLastSnapshotIfThatStillFits() {
    Duration wait = Duration.ofMillis(1);
    UnitHandle unit =
        deploy(
            UnitSpec.of(Sum.class)
                .input(Label.secret(red))
                .grant(red, Privilege.REMOVE)
                .onFailure(FailurePolicy.restart(wait, wait)));
    add(1);
    unit.snapshot();
    add(2);

    crashAndAwaitRestart(unit);
    assertThat(sums()).containsExactly(1L);
    send(event -> event.addPart("lower", red));
    crashAndAwaitRestart(unit);
    assertThat(sums()).containsExactly(0L);
    assertThat(heard.denials).singleElement().asString().contains("without its state");
  }

  @Test
  void aFailedUnitGivesNoSnapshotAndARollbackStartsItAgain() {
    UnitHandle unit = deploy(UnitSpec.of(Sum.class).onFailure(FailurePolicy.stop()));
    add(3);
    Snapshot snapshot = unit.snapshot();
    send("crash");
    take(heard.failures);

    assertThatIllegalStateException().isThrownBy(unit::snapshot).withMessageContaining("FAILED");
    unit.rollback(snapshot);
    assertThat(sums()).containsExactly(3L);
  }

  @Test
  void offeredChildrenAndInstancesStartWarmOnlyWhereTheStateMayFlow() {
    UnitHandle source = deploy(UnitSpec.of(Sum.class).input(Label.secret(red)));
    add(9);
    defcon.offer("sum", Sum.class, source.snapshot());
    source.undeploy();
    UnitSpec warm = UnitSpec.offered("sum");

    deploy(
        unit(c -> {
              c.instantiateUnit(warm);
              c.instantiateUnit(warm.input(Label.secret(red)));
            })
            .grant(red, Privilege.ADD));
    deploy(
        unit(c -> c.subscribeManaged(type("say"), OPTIONS.freshInstances(), warm))
            .input(Label.secret(red)));

    assertThat(sums()).containsExactly(9L, 9L);
    assertThat(heard.denials).singleElement().asString().contains("not started");
  }

  @Test
  void whatCannotBeSnapshotSaysWhy() {
    UnitHandle unit = deploy(UnitSpec.of(Sum.class));
    Snapshot good = unit.snapshot();
    add(-1);

    assertThatIllegalStateException()
        .isThrownBy(unit::snapshot)
        .withMessageContaining("no snapshot");
    assertThat(take(heard.exceptions)).hasSize(1);
    UnitHandle plain = deploy(unit(c -> {}));
    assertThatIllegalStateException()
        .isThrownBy(plain::snapshot)
        .withMessageContaining("StatefulUnit");
    assertThatIllegalStateException().isThrownBy(() -> plain.rollback(good));
    record Forged(Label label, Object state, Instant time) implements Snapshot {}
    assertThatIllegalArgumentException()
        .isThrownBy(() -> unit.rollback(new Forged(Label.PUBLIC, 1L, Instant.EPOCH)));
  }

  @Test
  void eachEventGetsAFreshInstanceThatEndsWithIt() {
    Set<Tag> tags = ConcurrentHashMap.newKeySet();
    UnitSpec session =
        managed(
            c -> tags.add(c.createTag("own")),
            (c, e, count) -> {
              seen.add(count);
              c.subscribe(Filter.any(), later -> seen.add("outlived"));
            },
            c -> seen.add("stopped"));
    UnitHandle owner =
        deploy(unit(c -> c.subscribeManaged(type("x"), OPTIONS.freshInstances(), session)));

    send("x");
    send("x");

    assertThat(seen).containsExactly(1, "stopped", 1, "stopped");
    assertThat(tags.stream().map(Tag::toString).distinct()).hasSize(2);
    assertThat(owner.descendants()).isEmpty();
  }

  @Test
  void anotherUnitGetsNoMoreFromASnapshotThanFromTheEvents() {
    UnitSpec quiet = UnitSpec.of(Sum.class).output(Label.secret(red));
    UnitSpec believing = UnitSpec.of(Sum.class).input(Label.endorsed(green));
    Snapshot secret = deploy(quiet).snapshot();
    Snapshot unendorsed = deploy(believing).snapshot();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> defcon.deployTrusted("copy", UnitSpec.of(Sum.class), secret));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                defcon.deployTrusted("copy", believing.output(Label.endorsed(green)), unendorsed));
    defcon.deployTrusted("copy", quiet, secret);
    defcon.deployTrusted("copy", believing, unendorsed);
    assertThat(defcon.deployments()).hasSize(4);
  }

  @Test
  void aReplacementByAWarmOfferKeepsTheLiveState() {
    UnitHandle unit = deploy(UnitSpec.of(Sum.class));
    defcon.offer("sum", Sum.class, unit.snapshot());
    add(5);

    unit.replace(UnitSpec.offered("sum"));

    assertThat(sums()).containsExactly(5L);
  }

  @Test
  void aRollbackIsJudgedAfterTheEventsBeforeItAndLeavesTheUnitRunningIfRefused() {
    UnitHandle unit =
        deploy(UnitSpec.of(Sum.class).input(Label.secret(red)).grant(red, Privilege.REMOVE));
    Snapshot high = unit.snapshot();
    Port port = defcon.openPort("feed", Label.PUBLIC);
    port.publish(port.createEvent().addPart("n", 2).addPart("lower", red));

    assertThatIllegalArgumentException().isThrownBy(() -> unit.rollback(high));
    assertThat(sums()).containsExactly(2L);
  }

  @Test
  void aSnapshotWaitsForWhatIsHeldForAPullSuccessor() {
    UnitHandle unit = deploy(UnitSpec.of(PulledSum.class));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    for (long n = 1; n <= 50; n++) {
      unit.replace(UnitSpec.of(PulledSum.class));
      port.publish(port.createEvent().addPart("n", 1));

      assertThat(unit.snapshot().state()).isEqualTo(n);
    }
  }
}
