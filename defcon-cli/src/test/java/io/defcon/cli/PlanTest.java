package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class PlanTest extends CommandRuns {
  private Outcome plan(String units, String... options) throws IOException {
    Path file = deployment("jars: {j: j.jar}\nunits:\n" + units.indent(2));
    return defcon(Stream.concat(Stream.of("plan", file), Stream.of(options)).toArray());
  }

  @Test
  void unitsThatNeedNothingShareTheHost() throws IOException {
    assertThat(plan("a: {jar: j}\nb: {jar: j, isolation: trusted}").out())
        .isEqualTo("1 JVM, the fewest that will do.\n  host: a, b (trusted)\n");
  }

  @Test
  void eachPairThatIsApartHasItsReason() throws IOException {
    Outcome outcome =
        plan(
            """
        venue: {jar: j, isolation: trusted}
        acme: {jar: j, isolation: process, heap-mib: 64, apart-from: bravo}
        bravo: {jar: j, isolation: process}
        helper: {jar: j, isolation: process, heap-mib: 40, apart-from: bravo}
        old: {jar: j, jvm: legacy}
        """);

    assertThat(outcome.out())
        .contains(
            "4 JVMs, the fewest",
            "(104 MiB): acme, helper",
            "(256 MiB): bravo",
            "acme, bravo: acme will not share a JVM with bravo",
            "venue, acme: acme needs a child JVM, and venue does not",
            "bravo, old: old is pinned to the JVM legacy")
        .doesNotContain("acme, helper:");
  }

  @Test
  void theFewestJvmsAreThoseThatTryingEveryPlanFinds() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      Wishes wishes = new Wishes(new Random(seed));
      JsonNode plan = plan(wishes.text(), "--json").json();
      int[] placements = new int[wishes.levels.size()];
      int jvm = 0;
      for (JsonNode each : plan.get("jvms")) {
        for (int unit = 0; unit < placements.length; unit++) {
          if (each.get("units").has("u" + unit)) {
            placements[unit] = jvm;
            assertThat(each.at("/units/u" + unit).asText())
                .isEqualTo(jvm == 0 ? wishes.levels.get(unit) : "process");
          }
        }
        jvm++;
      }

      assertThat(IntStream.range(0, placements.length))
          .as(wishes.text())
          .allMatch(unit -> wishes.allow(placements, unit));
      assertThat(jvm).as(wishes.text()).isEqualTo(wishes.fewest());
      assertThat(plan.get("fewest").asBoolean()).isTrue();
      assertThat(plan.get("apart"))
          .hasSize(
              IntStream.range(0, placements.length)
                  .map(
                      unit ->
                          (int)
                              IntStream.range(0, unit)
                                  .filter(other -> placements[other] != placements[unit])
                                  .count())
                  .sum());
    }
  }

  @Test
  void aHardGraphGetsASoundPlanThatIsNotCalledTheFewest() throws IOException {
    Random random = new Random(1);
    List<List<String>> rivals =
        IntStream.range(0, 200)
            .mapToObj(
                unit ->
                    IntStream.range(0, unit)
                        .filter(other -> random.nextBoolean())
                        .mapToObj(other -> "u" + other)
                        .toList())
            .toList();

    JsonNode plan =
        plan(
                IntStream.range(0, 200)
                    .mapToObj(
                        unit -> "u" + unit + ": {jar: j, apart-from: " + rivals.get(unit) + "}")
                    .collect(Collectors.joining("\n")),
                "--json")
            .json();

    assertThat(plan.get("fewest").asBoolean()).isFalse();
    assertThat(plan.get("jvms").size()).isLessThan(40);
    plan.findValues("units").stream()
        .filter(JsonNode::isObject)
        .forEach(
            jvm ->
                jvm.fieldNames()
                    .forEachRemaining(
                        unit ->
                            assertThat(rivals.get(Integer.parseInt(unit.substring(1))))
                                .noneMatch(jvm::has)));
  }

  @Test
  void tooManyConflictsAreRefused() throws IOException {
    Outcome outcome =
        plan(
            IntStream.range(0, 1_001)
                .mapToObj(
                    unit -> "u" + unit + ": {jar: j, apart-from: u" + (unit + 1) % 1_001 + "}")
                .collect(Collectors.joining("\n")));

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("at most 1000 units");
  }

  /** Up to nine units, with levels and conflicts. JVM 0 is the host's. */
  private static final class Wishes {
    final List<String> levels;
    final List<List<Integer>> earlierRivals = new ArrayList<>();

    Wishes(Random random) {
      levels =
          random
              .ints(1 + random.nextInt(9), 0, 4)
              .mapToObj(List.of("trusted", "woven", "woven", "process")::get)
              .toList();
      double density = random.nextDouble();
      for (int unit = 0; unit < levels.size(); unit++) {
        boolean trusted = levels.get(unit).equals("trusted");
        earlierRivals.add(
            IntStream.range(0, unit)
                .filter(
                    other ->
                        random.nextDouble() < density
                            && !(trusted && levels.get(other).equals("trusted")))
                .boxed()
                .toList());
      }
    }

    String text() {
      return IntStream.range(0, levels.size())
          .mapToObj(
              unit ->
                  "u%d: {jar: j, isolation: %s, apart-from: %s}"
                      .formatted(
                          unit,
                          levels.get(unit),
                          earlierRivals.get(unit).stream().map(other -> "u" + other).toList()))
          .collect(Collectors.joining("\n"));
    }

    boolean allow(int[] placements, int unit) {
      return !levels.get(unit).equals(placements[unit] == 0 ? "process" : "trusted")
          && earlierRivals.get(unit).stream()
              .noneMatch(other -> placements[other] == placements[unit]);
    }

    int fewest() {
      return IntStream.iterate(1, jvms -> jvms + 1)
          .filter(jvms -> fit(new int[levels.size()], 0, jvms))
          .findFirst()
          .orElseThrow();
    }

    private boolean fit(int[] placements, int unit, int jvms) {
      return unit == placements.length
          || IntStream.range(0, jvms)
              .anyMatch(
                  jvm -> {
                    placements[unit] = jvm;
                    return allow(placements, unit) && fit(placements, unit + 1, jvms);
                  });
    }
  }
}
