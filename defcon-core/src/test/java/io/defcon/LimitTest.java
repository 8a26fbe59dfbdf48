package io.defcon;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimitTest extends RuntimeTest {
  @Test
  void theDefaultsAreTheDocumentedOnes() {
    Limits limits = Limits.defaults();
    assertThat(
            Stream.of(
                    Limit.PUBLISHES_PER_CALLBACK,
                    Limit.SUBSCRIPTIONS,
                    Limit.TIMERS,
                    Limit.TAGS_PER_LABEL,
                    Limit.PARTS_PER_EVENT,
                    Limit.DESCENDANTS,
                    Limit.PULL_THREADS,
                    Limit.SOFT_BACKLOG,
                    Limit.HARD_BACKLOG,
                    Limit.MAILBOX,
                    Limit.REPORTS_PER_SECOND)
                .map(limits::count))
        .containsExactly(
            100_000, 100_000, 100_000, 100_000, 1_024, 250_000, 256, 65_536, 1_000_000, 65_536,
            1_000);
    assertThat(limits.time(Limit.DRAIN_TIME)).hasSeconds(10);
    assertThat(limits.time(Limit.CALLBACK_CPU_TIME)).hasSeconds(2);
    assertThat(limits.count(Limit.CALLBACK_ALLOCATED_MIB)).isEqualTo(256);
    assertThat(limits.count(Limit.VALUE_MIB)).isEqualTo(16);
    assertThat(limits.count(Limit.CALLBACK_FRAMES)).isEqualTo(2_000);
  }

  @Test
  void aLimitThatMakesNoSenseIsRefused() {
    assertThatThrownBy(() -> Limits.defaults().with(Limit.TIMERS, -1))
        .hasMessageContaining("from 1");
    assertThatThrownBy(() -> Limits.defaults().with(Limit.DRAIN_TIME, 5))
        .hasMessageContaining("is a time");
    assertThatThrownBy(() -> unit(c -> {}).limits(Limits.defaults().with(Limit.SOFT_BACKLOG, 5)))
        .hasMessageContaining("builder");
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "PUBLISHES_PER_CALLBACK",
        "SUBSCRIPTIONS",
        "TIMERS",
        "TAGS_PER_LABEL",
        "PARTS_PER_EVENT"
      })
  void theCallPastALimitThrowsAndTheHostIsTold(Limit limit) {
    restart(Limits.defaults().with(limit, 5));
    UnitSpec spec =
        unit(
            c -> {
              Event event = c.createEvent();
              int calls = 0;
              while (calls < 10
                  && !(catchThrowable(() -> use(limit, c, event))
                      instanceof LimitExceededException)) {
                calls++;
              }
              seen.add(calls);
            });
    deploy(spec);
    deploy(spec.limits(Limits.defaults().with(limit, 3)));
    deploy(spec.limits(Limits.defaults().with(Limit.MAILBOX, 3)));
    assertThat(seen).containsExactly(5, 3, 5);
    assertThat(heard.limits).containsExactly(limit, limit, limit);
  }

  private static void use(Limit limit, UnitContext c, Event event) {
    switch (limit) {
      case PUBLISHES_PER_CALLBACK -> c.publish(c.createEvent());
      case SUBSCRIPTIONS -> c.subscribe(Filter.any(), e -> {});
      case TIMERS -> c.schedule(Duration.ZERO, () -> {});
      case TAGS_PER_LABEL -> c.changeOutLabel(ADD_SECRECY, c.createTag("t"));
      default -> event.addPart("p", 1);
    }
  }

  @Test
  void whatIsCancelledOrOverNoLongerCounts() {
    restart(
        Limits.defaults()
            .with(Limit.SUBSCRIPTIONS, 2)
            .with(Limit.TIMERS, 1)
            .with(Limit.PUBLISHES_PER_CALLBACK, 1));
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      c.subscribe(Filter.any(), other -> {}).cancel();
                      c.schedule(Duration.ZERO, () -> seen.add("timer"));
                      c.publish(c.createEvent());
                    })));
    for (int i = 0; i < 3; i++) {
      send("x");
      simulation().advance(Duration.ZERO);
    }
    assertThat(seen).hasSize(3);
  }

  @Test
  void onlyAUnitsOwnPartsCountAndTheyCountAcrossItsHandles() {
    restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, 2));
    deploy(
        unit(
            c -> {
              for (int i = 0; i < 3; i++) {
                c.subscribe(
                    type("x"), e -> seen.add(catchThrowable(() -> e.addPart("p", 1)) == null));
              }
            }));
    send(e -> e.addPart("type", "x").addSecretPart("hidden", 1, red));
    assertThat(seen).containsExactly(true, true, false);
  }

  @Test
  void aDescendantPastTheLimitIsNotStartedAndItsParentIsNotTold() {
    UnitSpec waiting = pull(c -> seen.add("pull"), PullContext::getEvent);
    deploy(
        unit(c -> {
              for (UnitSpec child :
                  List.of(
                      waiting,
                      waiting,
                      unit(x -> seen.add("plain")),
                      unit(x -> seen.add("extra")))) {
                c.instantiateUnit(child);
              }
            })
            .limits(Limits.defaults().with(Limit.DESCENDANTS, 2).with(Limit.PULL_THREADS, 1)));
    assertThat(seen).containsExactly("pull", "plain");
    assertThat(heard.limits).containsExactly(Limit.PULL_THREADS, Limit.DESCENDANTS);
  }

  @Test
  void reportsPastTheRateAreCounted() {
    deploy(
        unit(
            c -> {
              IntStream.range(0, 1_500).forEach(i -> c.log("line"));
              c.schedule(Duration.ofSeconds(1), () -> c.log("next second"));
            }));
    deploy(unit(c -> c.log("another deployment")));
    simulation().advance(Duration.ofSeconds(1));
    assertThat(heard.lines).hasSize(1_002).endsWith("another deployment", "next second");
    assertThat(heard.suppressed).hasValue(500);
    assertThat(heard.limits).containsExactly(Limit.REPORTS_PER_SECOND);
  }

  @Test
  void aFullSimulationRefusesTryPublishAndRunsForPublish() {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 100));
    List<Event> events = watch(Label.PUBLIC, Filter.any());
    Port port = defcon.openPort("port", Label.PUBLIC);
    for (int i = 0; i < 100; i++) {
      assertThat(port.tryPublish(port.createEvent().addPart("p", i))).isTrue();
    }
    Event refused = port.createEvent().addPart("p", 100);
    assertThat(port.tryPublish(refused)).isFalse();
    port.publish(refused);
    settle();
    assertThat(events)
        .extracting(e -> e.getLong("p"))
        .isEqualTo(LongStream.rangeClosed(0, 100).boxed().toList());
    assertThat(heard.limits).containsExactly(Limit.SOFT_BACKLOG);
  }

  @Test
  void aFloodOfLogLinesDoesNotHideADenial() {
    deploy(
        unit(
            c -> {
              IntStream.range(0, 1_500).forEach(i -> c.log("line"));
              catchThrowable(() -> c.changeOutLabel(ADD_SECRECY, red));
            }));
    assertThat(heard.denials).hasSize(1);
  }

  @Test
  void theLimitOnPartsHoldsAfterDeletionsAndAfterALargeEvent() {
    restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, 3));
    deploy(
        unit(
            c -> {
              Event full = c.createEvent().addPart("a", 1).addPart("b", 1).addPart("c", 1);
              c.publish(full);
              for (Event event : List.of(c.createEvent(), c.cloneEvent(full, Label.PUBLIC))) {
                event.addPart("gone", 1).delPart(Label.PUBLIC, "gone").delPart(Label.PUBLIC, "a");
                for (int i = 0; i < 4; i++) {
                  seen.add(catchThrowable(() -> event.addPart("p", 1)) == null);
                }
              }
            }));
    assertThat(seen).containsExactly(true, true, true, false, true, true, true, false);
  }
}
