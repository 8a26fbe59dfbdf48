package io.defcon.contract;

import static io.defcon.Privilege.ADD;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.Delivery;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for a simulation, for one worker and for several. */
abstract class RuntimeContract extends RuntimeTest {
  @Test
  void stopTakesEffectAfterTheCallbackHasCompletedNormally() {
    List<Event> results = watch(Label.PUBLIC, Filter.parse("note = 1 OR type = 'after'"));
    UnitHandle handle =
        deploy(
            unit(
                c -> {
                  c.subscribe(
                      type("x"),
                      e -> {
                        c.stop();
                        c.publish(c.createEvent().addPart("type", "after"));
                        seen.add(e.addPart("note", 1).partNames());
                      });
                  c.subscribe(type("x"), e -> seen.add("second subscription"));
                },
                c -> seen.add("onStop")));
    send("x");
    assertThat(seen).containsExactly(List.of("type", "note"), "onStop");
    assertThat(results).hasSize(2);
    assertThat(handle.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  @Test
  void anExceptionFromStartFailsTheUnitAndOneFromAHandlerDoesNot() {
    UnitHandle failing =
        deploy(
            unit(
                c -> {
                  c.subscribe(type("x"), e -> seen.add("failed unit"));
                  throw new IOException("start");
                },
                c -> seen.add("onStop")));
    UnitHandle throwing =
        deploy(
            unit(
                c ->
                    c.subscribe(
                        type("x"),
                        e -> {
                          throw new AssertionError("handler");
                        })));
    send("x");
    send("x");

    assertThat(seen).isEmpty();
    assertThat(failing.awaitStarted(PATIENCE)).isFalse();
    assertThat(failing.failure()).containsSame(take(heard.failures).get(0));
    assertThat(throwing.awaitStarted(PATIENCE)).isTrue();
    assertThat(throwing.state()).isEqualTo(UnitHandle.State.RUNNING);
    assertThat(take(heard.exceptions)).hasSize(2);
  }

  @Test
  void aUnitIsNeverReentered() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.lt("n", 3),
                    e -> {
                      seen.add("in");
                      c.publish(c.createEvent().addPart("n", e.getLong("n") + 1));
                      seen.add("out");
                    })));
    send(e -> e.addPart("n", 1));
    assertThat(seen).containsExactly("in", "out", "in", "out");
  }

  @Test
  void eachPublishersEventsArriveInOrderHoweverManyWait() {
    int count = 80_000;
    List<long[]> nextBySource = List.of(new long[2], new long[2], new long[2]);
    for (long[] next : nextBySource) {
      deploy(
          unit(
              c ->
                  c.subscribe(
                      Filter.exists("n"),
                      e -> {
                        int source = (int) e.getLong("source");
                        next[source] += e.getLong("n") == next[source] ? 1 : 0;
                      })));
    }
    defcon.deployTrusted(
        "publisher",
        unit(
            c -> {
              for (int i = 0; i < count; i++) {
                c.publish(c.createEvent().addPart("source", 0).addPart("n", i));
              }
            }));
    Port port = defcon.openPort("port", Label.PUBLIC);
    for (int i = 0; i < count; i++) {
      port.publish(port.createEvent().addPart("source", 1).addPart("n", i));
    }
    settle();
    assertThat(nextBySource).allSatisfy(next -> assertThat(next).containsExactly(count, count));
  }

  @Test
  void anEventPublishedAfterADeploymentOrAChildReachesIt() {
    Port port = defcon.openPort("port", Label.PUBLIC);
    for (int i = 0; i < 300; i++) {
      Filter own = Filter.eq("for", i);
      defcon.deployTrusted(
          "u",
          unit(
              c ->
                  c.subscribe(
                      own,
                      e -> {
                        Tag reply = c.createTag("reply");
                        c.instantiateUnit(
                            unit(child -> child.subscribe(Filter.eq("reply", reply), seen::add)));
                        c.publish(c.createEvent().addPart("reply", reply));
                      })));
      port.publish(port.createEvent().addPart("for", i));
    }
    settle();
    assertThat(seen).hasSize(300);
  }

  @Test
  void aSubscriptionThatAHandlerMakesGetsThePublishersNextEvent() {
    int links = 200;
    for (String chain : List.of("a", "b", "c")) {
      defcon.deployTrusted(chain, unit(c -> follow(c, chain, 0)));
    }
    Port port = defcon.openPort("port", Label.PUBLIC);
    for (int link = 0; link < links; link++) {
      for (String chain : List.of("a", "b", "c")) {
        port.publish(port.createEvent().addPart("unwanted", link));
        port.publish(port.createEvent().addPart("link", chain + link));
      }
      if (link % 7 == 0) {
        settle(); // An idle worker says what it wants, and is spared the rest.
      }
    }
    settle();
    assertThat(seen).hasSize(3 * links).doesNotHaveDuplicates();
  }

  private void follow(UnitContext context, String chain, int link) {
    context.subscribe(
        Filter.eq("link", chain + link),
        event -> {
          seen.add(chain + link);
          follow(context, chain, link + 1);
        });
  }

  @Test
  void releasesFromAllWorkersMergeAndEachWorkerSeesThemInThatOrder() {
    for (String name : List.of("a", "b", "c")) {
      deploy(unit(c -> c.subscribe(Filter.exists("n"), e -> e.addPart(name, 1))));
    }
    for (int i = 0; i < 3; i++) {
      deploy(
          unit(
              c -> {
                Set<Long> begun = new HashSet<>();
                c.subscribe(Filter.exists("n"), e -> begun.add(e.getLong("n")));
                c.subscribe(
                    Filter.parse("a = 1 AND b = 1 AND c = 1"),
                    e -> seen.add(begun.remove(e.getLong("n"))));
              }));
    }
    Map<Object, List<Integer>> revisions = new HashMap<>();
    defcon.tap(
        Filter.any(),
        o ->
            revisions
                .computeIfAbsent(o.parts().get(0).data(), n -> new ArrayList<>())
                .add(o.revision()));
    Port port = defcon.openPort("port", Label.PUBLIC);
    for (int i = 0; i < 5_000; i++) {
      port.publish(port.createEvent().addPart("n", i));
    }
    settle();
    assertThat(seen).hasSize(15_000).containsOnly(true);
    assertThat(revisions.values()).hasSize(5_000).containsOnly(List.of(0, 1, 2, 3));
  }

  @Test
  void aPullUnitGetsEventsAndRunsItsHandlersOnItsOwnThread() {
    List<Event> notes = watch(Label.PUBLIC, Filter.exists("note"));
    UnitHandle handle =
        deploy(
            pull(
                c -> seen.add(catchThrowable(((PullContext) c)::getEvent).getClass()),
                c -> {
                  Thread own = Thread.currentThread();
                  Subscription pulled = c.subscribe(type("pull"));
                  c.subscribe(
                      type("push"),
                      e ->
                          seen.addAll(
                              List.of(
                                  Thread.currentThread() == own,
                                  catchThrowable(c::getEvent).getClass())));
                  Delivery first = c.getEvent();
                  seen.add(first.subscription() == pulled);
                  first.event().addPart("note", 1);
                  c.getEvent().event().addPart("note", 2);
                },
                c -> seen.add("onStop")));
    send("push");
    send("pull");
    assertThat(notes).hasSize(1);
    send("pull");

    assertThat(seen)
        .containsExactly(
            IllegalStateException.class, true, IllegalStateException.class, true, "onStop");
    assertThat(notes).hasSize(2);
    assertThat(handle.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  @Test
  void aPullUnitIsStoppedEvenIfItSwallowsTheInterruption() {
    UnitHandle handle =
        deploy(
            pull(
                c -> {},
                c -> {
                  while (true) {
                    try {
                      c.getEvent();
                    } catch (InterruptedException e) {
                      seen.add("interrupted");
                    }
                  }
                },
                c -> seen.add("onStop")));
    handle.undeploy();
    assertThat(seen).containsExactly("interrupted", "onStop");
    assertThat(handle.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  @Test
  void aPullUnitThatThrowsFails() {
    UnitHandle handle =
        deploy(
            pull(
                c -> {},
                c -> {
                  throw new IOException();
                }));
    assertThat(handle.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void closeDeliversWhatWasAcceptedAndWhatFollowsThenStopsEveryUnit() {
    List<Event> results = watch(Label.PUBLIC, Filter.in("type", "answer", "farewell"));
    Port port = defcon.openPort("port", Label.PUBLIC);
    Scripts.Start farewell = c -> c.publish(c.createEvent().addPart("type", "farewell"));
    defcon.deployTrusted(
        "u",
        unit(
            c ->
                c.subscribe(
                    type("question"),
                    e -> {
                      c.publish(c.createEvent().addPart("type", "answer"));
                      c.schedule(Duration.ofHours(1), () -> seen.add("timer"));
                    }),
            farewell));
    defcon.deployTrusted("p", pull(c -> {}, PullContext::getEvent, farewell));
    for (int i = 0; i < 1_000; i++) {
      port.publish(port.createEvent().addPart("type", "question"));
    }
    defcon.close();

    assertThat(results).hasSize(1_002);
    assertThat(seen).isEmpty();
    assertThat(heard.limits).isEmpty();
    assertThatThrownBy(() -> port.publish(port.createEvent().addPart("p", 1)))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> defcon.deployTrusted("late", unit(c -> {})))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void closeGivesUpOnAnEndlessExchangeAndSaysWhatWasLeft() {
    restart(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ofMillis(50)));
    defcon.deployTrusted(
        "u",
        unit(
            c -> {
              c.subscribe(Filter.any(), e -> c.publish(c.createEvent().addPart("p", 1)));
              c.publish(c.createEvent().addPart("p", 1));
            },
            c -> seen.add("onStop")));
    defcon.close();
    assertThat(seen).containsExactly("onStop");
    assertThat(heard.undelivered).hasPositiveValue();
    assertThat(heard.limits).contains(Limit.DRAIN_TIME);
  }

  @Test
  void onARuntimeThreadNothingWaits() throws Exception {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 10));
    List<Event> events = watch(Label.PUBLIC, type("inner"));
    Port port = defcon.openPort("port", Label.PUBLIC);
    CountDownLatch done = new CountDownLatch(1);
    port.subscribe(
        type("x"),
        OPTIONS.inline(),
        e -> {
          for (int i = 0; i < 500; i++) {
            port.publish(port.createEvent().addPart("type", "inner"));
          }
          seen.add(catchThrowable(() -> defcon.awaitIdle(PATIENCE)));
          defcon.close();
          done.countDown();
        });
    send("x");
    await(done);
    defcon.close();
    assertThat(seen).singleElement().isInstanceOf(IllegalStateException.class);
    assertThat(events).hasSize(500);
  }

  @Test
  void aUnitThatFeedsOnItsOwnEventsFailsAndOneThatAnswersDoesNot() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 20_000));
    UnitHandle auditor = deploy(unit(c -> c.subscribe(type("x"), e -> publish(c, "audit", 3))));
    UnitHandle runaway = deploy(unit(c -> c.subscribe(type("x"), e -> publish(c, "x", 2))));
    send("x");
    assertThat(runaway.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(auditor.state()).isEqualTo(UnitHandle.State.RUNNING);
    assertThat(take(heard.failures)).singleElement().isInstanceOf(LimitExceededException.class);
    assertThat(heard.limits).contains(Limit.HARD_BACKLOG);
    assertThat(heard.lost).hasPositiveValue();
  }

  @Test
  void aLoopThroughTwoDeploymentsFailsTheOneThatIsNotEssential() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 20_000));
    UnitHandle broker =
        deploy(unit(c -> c.subscribe(type("order"), e -> publish(c, "trade", 3))).essential());
    UnitHandle trader = deploy(unit(c -> c.subscribe(type("trade"), e -> publish(c, "order", 2))));
    send("order");
    assertThat(trader.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(broker.state()).isEqualTo(UnitHandle.State.RUNNING);
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void aTapsObservationPrintsItsPartsWithTheNamesOfTheirTags() {
    Tag secret = defcon.createTag("acme");
    defcon.tap(Filter.any(), observation -> seen.add(observation.toString()));
    Port port = defcon.openPort("desk", Label.secret(secret));
    port.publish(port.createEvent().addPart("p", 1));
    settle();
    assertThat(seen).containsExactly("desk: {p=1 (secrecy [acme], integrity [])}");
  }

  @Test
  void aLargeAnswerLosesNothing() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 1_000));
    List<Event> answers = watch(Label.PUBLIC, type("answer"));
    deploy(unit(c -> c.subscribe(type("x"), e -> publish(c, "answer", 10_000))));
    send("x");
    assertThat(answers).hasSize(10_000);
    assertThat(heard.limits).contains(Limit.HARD_BACKLOG);
  }

  static void publish(UnitContext context, String type, int times) {
    for (int i = 0; i < times; i++) {
      context.publish(context.createEvent().addPart("type", type));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecretReleaseDoesNotReorderPublicDeliveries(boolean secretRelease) {
    deploy(
        unit(c -> {
              c.instantiateUnit(
                  unit(child ->
                          child.subscribe(
                              type("go"),
                              e -> {
                                if (secretRelease) {
                                  e.addPart("hidden", 1);
                                }
                              }))
                      .input(Label.secret(red)));
              c.instantiateUnit(
                  unit(
                      child -> {
                        child.subscribe(
                            type("go"),
                            e -> {
                              publish(child, "first", 1);
                              e.addPart("second", 1);
                            });
                        child.subscribe(type("first"), e -> seen.add("first"));
                        child.subscribe(Filter.exists("second"), e -> seen.add("second"));
                      }));
            })
            .grant(red, ADD));
    send("go");
    assertThat(seen).containsExactly("first", "second");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7})
  void aChainOfChildrenCannotCountSecretEvents(int secrets) {
    UnitSpec[] link = new UnitSpec[1];
    link[0] =
        unit(
            c -> {
              int depth = c.config("depth", Integer.class);
              c.subscribe(type("marker"), e -> seen.add(depth));
              if (depth < 200) {
                c.instantiateUnit(link[0].config("depth", depth + 1));
              }
            });
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("go"),
                    e -> {
                      IntStream.range(0, secrets)
                          .forEach(i -> c.publish(c.createEvent().addSecretPart("p", i, red)));
                      c.instantiateUnit(link[0].config("depth", 1));
                      publish(c, "marker", 1);
                    })));
    send("go");
    assertThat(seen).containsExactly(1);
  }

  @Test
  void aLoopIsBlamedOnTheOneThatMultipliesAndNotOnThoseThatAnswerOnce() {
    restart(Limits.defaults().with(Limit.HARD_BACKLOG, 10_000));
    List<UnitHandle> ring = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      int place = i;
      ring.add(
          deploy(
              unit(
                  c ->
                      c.subscribe(
                          type("t" + place),
                          e -> publish(c, "t" + (place + 1) % 40, place == 20 ? 10 : 1)))));
    }
    send("t0");
    assertThat(ring)
        .filteredOn(unit -> unit.state() == UnitHandle.State.FAILED)
        .containsExactly(ring.get(20));
    assertThat(take(heard.failures)).hasSize(1);
  }
}
