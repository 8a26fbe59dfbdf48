package io.defcon.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.cli.file.DeploymentFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChoiceTest {
  @TempDir Path folder;

  private Planner planner(String units) throws IOException {
    return new Planner(
        DeploymentFile.read(
            Files.writeString(
                folder.resolve("d.yaml"), "version: 1\njars: {j: j.jar}\nunits: {" + units + "}")));
  }

  @Test
  void fewUnitsGiveEveryPlanOnceFromTheLeastSafe() throws IOException {
    Candidates candidates =
        Candidates.of(planner("a: {jar: j, isolation: trusted}, b: {jar: j}"), 16, unit -> 0);

    assertThat(candidates.complete()).isTrue();
    assertThat(candidates.plans()).hasSize(7).doesNotHaveDuplicates();
    assertThat(candidates.plans().get(0).seats().values())
        .containsExactly(Plan.Seat.TRUSTED, Plan.Seat.WOVEN);
    assertThat(candidates.plans().get(6).seats().values())
        .containsExactly(Plan.Seat.in("child-1"), Plan.Seat.in("child-2"));
  }

  @Test
  void manyUnitsGiveALadderThatKeepsRivalsApartAndMovesTheQuietFirst() throws IOException {
    Planner planner =
        planner(
            "busy: {jar: j}, a: {jar: j, apart-from: [b, c]}, b: {jar: j}, c: {jar: j}, quiet: {jar: j}, old: {jar: j, jvm: child-1}");

    Candidates candidates =
        Candidates.of(planner, 12, unit -> Map.of("busy", 9, "quiet", 0).getOrDefault(unit, 5));

    List<Plan> plans = candidates.plans();
    assertThat(candidates.complete()).isFalse();
    assertThat(plans)
        .startsWith(planner.plan())
        .allSatisfy(
            plan -> {
              assertThat(plan.seat("a").jvm()).isNotIn(plan.seat("b").jvm(), plan.seat("c").jvm());
              assertThat(plan.jvms().get("child-1")).containsExactly("old");
            });
    assertThat(plans.get(1).jvms().get("host")).contains("busy").doesNotContain("quiet");
    assertThat(plans.get(plans.size() - 1).jvms()).hasSize(7);
  }

  @Test
  void theSafestIsChosenWithinTheBudgetAndTheFastestRegardless() {
    Measurement trusted = measured(Plan.Seat.TRUSTED, 900, 50, null);
    Measurement woven = measured(Plan.Seat.WOVEN, 800, 10, null);
    Measurement process = measured(Plan.Seat.in("c"), 100, 90, null);
    List<Measurement> all =
        List.of(trusted, woven, process, measured(Plan.Seat.in("d"), 9_999, 1, "it failed"));

    assertThat(new Exploration(all, new Exploration.Budget(0, 99)).safest).contains(process);
    assertThat(new Exploration(all, new Exploration.Budget(101, 99)).safest).contains(woven);
    assertThat(new Exploration(all, new Exploration.Budget(0, 89)).safest).contains(woven);
    assertThat(new Exploration(all, new Exploration.Budget(850, 99)).safest).contains(trusted);
    assertThat(new Exploration(all, new Exploration.Budget(850, 20)).safest).isEmpty();
    assertThat(new Exploration(all, new Exploration.Budget(850, 20)).fastest).contains(trusted);
  }

  private static Measurement measured(Plan.Seat seat, double rate, long p99, String failure) {
    return new Measurement(new Plan(Map.of("u", seat)), rate, 0, p99, failure);
  }
}
