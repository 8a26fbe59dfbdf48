package io.defcon.operating;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Recorder;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest extends OnEachRuntime {
  private UnitSpec version(boolean pulls) {
    EventHandler note = event -> seen.add(event.getLong("n"));
    return pulls
        ? pull(
            c -> {},
            c -> {
              c.subscribe(Filter.exists("n"), note);
              c.getEvent();
            })
        : unit(c -> c.subscribe(Filter.exists("n"), note));
  }

  @ParameterizedTest
  @CsvSource({"false,false", "true,true", "true,false"})
  void underLoadEachEventReachesExactlyOneVersionInOrder(boolean evenPull, boolean oddPull)
      throws Exception {
    UnitHandle unit = deploy(version(evenPull));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    int events = 20_000;
    CompletableFuture<Void> feed =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(0, events)
                    .forEach(n -> port.publish(port.createEvent().addPart("n", n))));
    for (int n = 1; n < 20 || !feed.isDone(); n++) {
      unit.replace(version(n % 2 == 0 ? evenPull : oddPull));
      assertThat(unit.state()).isEqualTo(UnitHandle.State.RUNNING);
    }
    feed.get();
    settle();
    assertThat(seen).isEqualTo(LongStream.range(0, events).boxed().toList());
    assertThat(unit.counters().deliveries()).isEqualTo(events);
  }

  @Test
  void labelsPrivilegesDescendantsAndTheHandedOverValueStayWhileSubscriptionsAndTimersEnd() {
    UnitHandle unit =
        deploy(
            unit(
                    c -> {
                      assertThat(c.handedOver(Tag.class)).isEmpty();
                      Tag own = c.createTag("own");
                      c.instantiateUnit(
                          unit(child -> child.subscribe(type("x"), e -> seen.add("child"))));
                      c.changeInOutLabel(LabelChange.ADD_SECRECY, own);
                      c.dropPrivilege(red, Privilege.ADD);
                      c.subscribe(type("x"), e -> seen.add("old"));
                      c.schedule(Duration.ofDays(1), () -> seen.add("timer"));
                      c.handOver(own);
                    },
                    c -> seen.add("stopped"))
                .grant(red, Privilege.ADD));
    Label raised = unit.inputLabel();
    unit.replace(
        unit(c -> {
              Tag own = c.handedOver(Tag.class).orElseThrow();
              seen.add(
                  List.of(
                      c.holds(own, Privilege.REMOVE),
                      c.holds(red, Privilege.ADD),
                      c.holds(blue, Privilege.ADD)));
            })
            .grant(red, Privilege.ADD)
            .grant(blue, Privilege.ADD));
    send("x");
    if (workers == 0) {
      simulation().advance(Duration.ofDays(2));
    }
    assertThat(seen).containsExactly("stopped", List.of(true, false, true), "child");
    assertThat(List.of(unit.inputLabel(), unit.outputLabel()))
        .containsOnly(raised)
        .doesNotContain(Label.PUBLIC);
  }

  @Test
  void aFailedUnitCanBeReplacedButAnUndeployedOneCannot() {
    UnitHandle unit =
        deploy(
            unit(
                c -> {
                  c.handOver(c.createTag("own"));
                  throw new IOException();
                }));
    assertThat(take(heard.failures)).hasSize(1);
    assertThat(defcon.deployments()).isEmpty();
    unit.replace(
        unit(c -> seen.add(c.holds(c.handedOver(Tag.class).orElseThrow(), Privilege.ADD))));
    assertThat(seen).containsExactly(true);
    assertThat(unit.failure()).isEmpty();
    assertThat(defcon.deployments()).containsExactly(unit);
    assertThat(defcon.counters().failures()).isEqualTo(1);
    unit.undeploy();
    assertThatIllegalStateException()
        .isThrownBy(() -> unit.replace(version(false)))
        .withMessageContaining("Deploy it again");
  }

  @Test
  void aSpecWithOtherLabelsOrLimitsIsRefusedAndTheOldVersionGoesOn() {
    UnitSpec spec = version(false).input(Label.secret(red));
    UnitHandle unit = deploy(spec);
    for (UnitSpec other :
        List.of(
            spec.input(Label.PUBLIC),
            spec.output(Label.endorsed(red)),
            spec.declassify(red),
            spec.essential(),
            spec.limits(Limits.defaults().with(Limit.TIMERS, 1)))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> unit.replace(other))
          .withMessageContaining("keeps the unit's labels");
    }
    send(event -> event.addPart("n", 1));
    unit.replace(spec);
    send(event -> event.addPart("n", 2));
    assertThat(seen).containsExactly(1L, 2L);
  }

  @Test
  void aDescendantNeitherHandsOverNorSeesWhatItsParentDid() {
    UnitSpec child =
        unit(
            c -> {
              seen.add(c.handedOver(String.class));
              c.handOver("child's");
            });
    UnitSpec parent =
        unit(
            c -> {
              c.handedOver(String.class).ifPresent(seen::add);
              c.handOver("parent's");
              c.instantiateUnit(child);
            });
    deploy(parent).replace(parent);
    settle();
    assertThat(seen).containsExactly(Optional.empty(), "parent's", Optional.empty());
  }

  /** Replaces a pull unit that is still busy with event 0, while 1 to 3 are published. */
  private void replaceWhileBusy(Scripts.Start oldStart, UnitSpec... successors) throws Exception {
    assumeTrue(workers > 0, "In a simulation a pull unit is never busy.");
    defcon
        .openPort("sink", Label.PUBLIC)
        .subscribe(Filter.exists("out"), e -> seen.add(e.getLong("out")));
    CountDownLatch busy = new CountDownLatch(1);
    CountDownLatch held = new CountDownLatch(1);
    UnitHandle unit =
        deploy(
            pull(
                oldStart,
                c -> {
                  c.subscribe(Filter.exists("n"));
                  while (true) {
                    long n = c.getEvent().event().getLong("n");
                    if (n >= 0) {
                      busy.countDown();
                      await(held);
                    }
                    c.publish(c.createEvent().addPart("out", n));
                  }
                }));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    SubscriptionOptions inline = OPTIONS.inline();
    CountDownLatch asked = new CountDownLatch(1);
    port.subscribe(
        Filter.exists("swap"),
        inline,
        e -> {
          Stream.of(successors).forEach(unit::replace);
          asked.countDown();
        });
    port.publish(port.createEvent().addPart("n", 0));
    await(busy);
    port.publish(port.createEvent().addPart("swap", 0));
    await(asked);
    IntStream.of(1, 2).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
    port.publish(port.createEvent().addPart("n", 3).addPart("key", "k"));
    CountDownLatch dispatched = new CountDownLatch(1);
    defcon.tap(Filter.exists("last"), inline, e -> dispatched.countDown());
    port.publish(port.createEvent().addPart("last", 0));
    await(dispatched);
    assertThat(unit.counters().backlog()).isGreaterThanOrEqualTo(3);
    held.countDown();
    settle();
    send(event -> event.addPart("n", 4));
  }

  private static void forward(UnitContext c) {
    c.subscribe(Filter.exists("n"), e -> c.publish(c.createEvent().addPart("out", e.getLong("n"))));
  }

  @Test
  void aSuccessorsOutputFollowsItsPredecessorsThoughItIsReplacedAtOnce() throws Exception {
    replaceWhileBusy(c -> {}, unit(ReplaceTest::forward), unit(ReplaceTest::forward));

    assertThat(seen).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void aSuccessorThatSubscribesInRunGetsWhatWasHeld() throws Exception {
    replaceWhileBusy(
        c -> {},
        pull(
            c -> {},
            c -> {
              forward(c);
              c.getEvent();
            }));

    assertThat(seen).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void aSubscriptionThatAHeldEventLeadsToGetsTheLaterOnes() throws Exception {
    replaceWhileBusy(c -> {}, unit(c -> c.subscribe(Filter.eq("n", 1), e -> forward(c))));

    assertThat(seen).containsExactly(0L, 2L, 3L, 4L);
  }

  @Test
  void managedSubscriptionsGetEachEventOnceToo() throws Exception {
    List<Object> routed = Recorder.synchronizedList();
    Scripts.Start routes =
        c ->
            c.subscribeManaged(
                Filter.exists("n"), managed((instance, e, count) -> routed.add(e.getLong("n"))));
    replaceWhileBusy(routes, unit(routes));

    assertThat(routed).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whetherASuccessorStartsAtCloseDoesNotShowASecretChild(boolean childLives) {
    assumeTrue(workers == 0, "With threads it is a race.");
    UnitSpec child =
        unit(c -> {
              if (!childLives) {
                c.stop();
              }
            })
            .input(Label.secret(red));
    UnitHandle parent =
        deploy(
            unit(c -> {
                  c.instantiateUnit(child);
                  c.stop();
                })
                .grant(red, Privilege.ADD));
    defcon
        .openPort("host", Label.PUBLIC)
        .subscribe(
            type("x"),
            e -> {
              parent.replace(unit(c -> seen.add("started")));
              defcon.close();
            });
    Port port = defcon.openPort("feed", Label.PUBLIC);
    port.publish(port.createEvent().addPart("type", "x"));
    simulation().run();

    assertThat(seen).isEmpty();
  }

  @Test
  void whatWasPublishedBeforeTheCallGoesToTheOldVersion() {
    UnitHandle unit = deploy(version(false));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, 1_000).forEach(n -> port.publish(port.createEvent().addPart("n", n)));

    unit.replace(unit(c -> {}));

    assertThat(seen).hasSize(1_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOrderOfStoppingDoesNotShowASecretChild(boolean childLives) {
    assumeTrue(workers < 2, "Workers stop their units side by side.");
    UnitSpec child =
        unit(c -> {
              if (!childLives) {
                c.stop();
              }
            })
            .input(Label.secret(red));
    UnitHandle first =
        deploy(
            unit(c -> {
                  c.instantiateUnit(child);
                  c.stop();
                })
                .grant(red, Privilege.ADD));
    deploy(unit(c -> {}, c -> seen.add("second")));

    first.replace(unit(c -> {}, c -> seen.add("first")));
    defcon.close();

    assertThat(seen).containsExactly("first", "second");
  }

  @Test
  void heldEventsComeAfterWhatWasRetainedBeforeThem() throws Exception {
    defcon.retain(Filter.exists("n"), "key");
    send(event -> event.addPart("key", "k").addPart("n", -1));
    Scripts.Start late = c -> c.subscribe(Filter.eq("n", 1), e -> forward(c));

    replaceWhileBusy(c -> {}, unit(c -> c.subscribe(Filter.eq("n", -1), e -> late.run(c))));

    assertThat(seen).containsExactly(-1L, 0L, -1L, 2L, 3L, 4L);
  }
}
