package io.defcon.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import cases.Wanderer;
import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * A random program sees exactly the same in a child JVM as it does woven. So what is shown of the
 * one, that it does not leak, holds of the other.
 */
@org.junit.jupiter.api.Tag("slow")
class SameBehaviourTest {
  private static final int PROGRAMS = Integer.getInteger("defcon.programs", 200);

  @Test
  void randomProgramsCannotTellWhereTheyRun() {
    long observations = 0;
    for (long seed = 0; seed < PROGRAMS; seed++) {
      List<String> woven = run(Level.WOVEN, seed);
      List<String> apart = run(Level.PROCESS, seed);
      for (int i = 0; i < Math.min(woven.size(), apart.size()); i++) {
        assertThat(apart.get(i))
            .as("observation %d of program %d", i, seed)
            .isEqualTo(woven.get(i));
      }
      assertThat(apart).hasSameSizeAs(woven);
      observations += woven.size();
    }
    assertThat(observations).isGreaterThan(100L * PROGRAMS);
  }

  private static List<String> run(Level level, long seed) {
    List<String> record = new ArrayList<>();
    Random host = new Random(seed);
    Limit tight =
        List.of(
                Limit.PARTS_PER_EVENT,
                Limit.TIMERS,
                Limit.TAGS_PER_LABEL,
                Limit.PUBLISHES_PER_CALLBACK)
            .get(host.nextInt(4));
    Limits limits =
        Limits.defaults()
            .with(Limit.REPORTS_PER_SECOND, Integer.MAX_VALUE)
            .with(tight, 2 + host.nextInt(3));
    try (Simulation simulation =
        Defcon.builder()
            .seed(seed)
            .limits(limits)
            .listener(recorder(record))
            .buildSimulation(Instant.EPOCH)) {
      List<Tag> tags = List.of(simulation.createTag("red"), simulation.createTag("blue"));
      simulation.openStatelessGate(
          "echo", Label.PUBLIC, Label.PUBLIC, (caller, request) -> request);
      simulation.tap(Filter.any(), observation -> record.add(observation.toString()));
      List<UnitHandle> units = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        units.add(level.deploy(simulation, "unit" + i, spec(level, host, tags)));
      }
      Port feed = simulation.openPort("feed", Label.PUBLIC);
      for (int step = 0; step < 8; step++) {
        Tag tag = tags.get(host.nextInt(2));
        feed.publish(
            feed.createEvent()
                .addPart("fed", true)
                .addPart("a", host.nextInt(3))
                .addSecretPart("b", step, tag)
                .addPart("c", tag)
                .attachPrivilegeToPart("c", tag, Privilege.ADD));
        simulation.advance(Duration.ofMillis(700));
        if (step % 4 == 3) {
          UnitHandle unit = units.get(step % 3);
          record.add("rollback: " + catchThrowable(() -> unit.rollback(unit.snapshot())));
        }
      }
    }
    return record;
  }

  private static UnitSpec spec(Level level, Random host, List<Tag> tags) {
    UnitSpec spec =
        level
            .spec(host.nextInt(5) == 0 ? Wanderer.Pulling.class : Wanderer.class)
            .config("seed", host.nextLong())
            .config("generation", 0L)
            .config("tags", tags);
    for (Tag tag : tags) {
      for (Privilege privilege : Privilege.values()) {
        spec = host.nextInt(3) > 0 ? spec.grant(tag, privilege) : spec;
      }
    }
    return host.nextInt(4) == 0
        ? spec.onFailure(FailurePolicy.restart(Duration.ofSeconds(1), Duration.ofSeconds(2)))
        : spec;
  }

  private static Listener recorder(List<String> record) {
    return (Listener)
        java.lang.reflect.Proxy.newProxyInstance(
            Listener.class.getClassLoader(),
            new Class<?>[] {Listener.class},
            (self, method, arguments) -> {
              record.add(method.getName() + Arrays.toString(arguments));
              return null;
            });
  }
}
