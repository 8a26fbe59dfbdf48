package io.defcon;

import static io.defcon.Privilege.ADD;
import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulationTest extends RuntimeTest {
  @Test
  void startsEventsAndReleasesShareOneQueueOnTheCallersThread() {
    Thread caller = Thread.currentThread();
    Port port = defcon.openPort("port", Label.PUBLIC);
    port.subscribe(
        Filter.exists("note"), e -> seen.add("release " + (Thread.currentThread() == caller)));
    port.subscribe(type("b"), e -> seen.add("b"));
    port.subscribe(type("c"), e -> seen.add("c"));
    port.subscribe(type("d"), e -> seen.add("d"));
    defcon.deployTrusted(
        "u",
        unit(
            c ->
                c.subscribe(
                    type("a"),
                    e -> {
                      c.publish(c.createEvent().addPart("type", "c"));
                      c.instantiateUnit(unit(child -> seen.add("child")));
                      c.release(e.addPart("note", 1));
                      c.publish(c.createEvent().addPart("type", "d"));
                    })));
    port.publish(port.createEvent().addPart("type", "a"));
    port.publish(port.createEvent().addPart("type", "b"));
    assertThat(seen).isEmpty();
    simulation().run();
    assertThat(seen).containsExactly("b", "c", "child", "release true", "d");
  }

  @Test
  void timersFireOnlyWhileTheClockIsAdvancedAndJoinTheQueueTogether() {
    deploy(
        unit(
            c -> {
              c.subscribe(type("x"), e -> seen.add("event"));
              c.schedule(
                  Duration.ofSeconds(2),
                  () -> {
                    seen.add("first at " + c.now().getEpochSecond());
                    c.publish(c.createEvent().addPart("type", "x"));
                  });
              c.schedule(Duration.ofSeconds(2), () -> seen.add("second"));
              c.schedule(Duration.ofSeconds(1), () -> seen.add("cancelled")).cancel();
              c.schedule(Duration.ofSeconds(-1), () -> seen.add("at once"));
              c.schedule(Duration.ofSeconds(Long.MAX_VALUE), () -> seen.add("never"));
            }));
    simulation().run();
    assertThat(seen).isEmpty();
    simulation().advanceTo(Instant.ofEpochSecond(10));
    assertThat(seen).containsExactly("at once", "first at 2", "second", "event");
    assertThat(simulation().now()).isEqualTo(Instant.ofEpochSecond(10));
  }

  @Test
  void theClockNeverGoesBackAndACallbackCannotMoveIt() {
    assertThatThrownBy(() -> simulation().advance(Duration.ofNanos(-1)))
        .hasMessageContaining("cannot go back");
    assertThatThrownBy(() -> simulation().advanceTo(Instant.MAX)).hasMessageContaining("292 years");
    deploy(unit(c -> seen.add(catchThrowable(simulation()::run))));
    assertThat(seen).singleElement().isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aPullUnitRunsInItsTurn() {
    deploy(unit(c -> c.subscribe(type("x"), e -> seen.add("before"))));
    deploy(
        pull(
            c -> {},
            c -> {
              c.subscribe(type("x"));
              while (true) {
                c.getEvent();
                seen.add("pulled");
              }
            }));
    deploy(unit(c -> c.subscribe(type("x"), e -> seen.add("after"))));
    send("x");
    assertThat(seen).containsExactly("before", "pulled", "after");
  }

  @Test
  void tagIdsComeFromTheSeed() {
    assertThat(publicTagIds(1, false))
        .hasSize(6)
        .doesNotHaveDuplicates()
        .isEqualTo(publicTagIds(1, false));
    assertThat(publicTagIds(1, false)).doesNotContainAnyElementsOf(publicTagIds(2, false));
  }

  @Test
  void tagIdsDependOnNothingSecret() {
    assertThat(publicTagIds(1, true)).isEqualTo(publicTagIds(1, false));
  }

  @Test
  void aParentsTagIdsDoNotDependOnWhatItsChildDraws() {
    assertThat(parentsTagId(3)).isEqualTo(parentsTagId(0));
  }

  private static String parentsTagId(int childsTags) {
    List<String> ids = new ArrayList<>();
    try (Simulation run = Defcon.builder().seed(1).buildSimulation(Instant.EPOCH)) {
      run.deployTrusted(
          "parent",
          unit(
              c -> {
                c.instantiateUnit(
                    unit(
                        child ->
                            IntStream.range(0, childsTags).forEach(i -> child.createTag("t"))));
                c.schedule(Duration.ofSeconds(1), () -> ids.add(c.createTag("t").toString()));
              }));
      run.advance(Duration.ofSeconds(1));
    }
    return ids.get(0);
  }

  /** The ids that public units make, with or without secret activity between their own steps. */
  private static List<String> publicTagIds(long seed, boolean secrets) {
    List<String> ids = new ArrayList<>();
    Scripts.Start makeTag =
        c -> {
          String id = c.createTag("t").toString();
          if (c.inputLabel().secrecy().isEmpty()) {
            ids.add(id);
          }
        };
    try (Simulation run = Defcon.builder().seed(seed).buildSimulation(Instant.EPOCH)) {
      Tag secret = run.createTag("secret");
      UnitSpec instance =
          managed(
              (c, e, n) -> {
                makeTag.run(c);
                c.instantiateUnit(unit(makeTag));
                c.stop();
              });
      if (secrets) {
        run.deployTrusted("other", unit(makeTag).input(Label.secret(secret)));
      }
      run.deployTrusted(
          "u",
          unit(c -> {
                c.subscribe(Filter.exists("p"), e -> makeTag.run(c));
                c.subscribeManaged(Filter.exists("p"), instance);
              })
              .grant(secret, ADD));
      Port port = run.openPort("port", Label.PUBLIC);
      for (int i = 0; i < 2; i++) {
        if (secrets) {
          port.publish(port.createEvent().addSecretPart("p", 1, secret));
        }
        port.publish(port.createEvent().addPart("p", 1));
        run.run();
      }
    }
    return ids;
  }
}
