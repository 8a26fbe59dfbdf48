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
    CandidatePlans candidates =
        CandidatePlans.of(planner("a: {jar: j, isolation: trusted}, b: {jar: j}"), 16, unit -> 0);

    assertThat(candidates.complete()).isTrue();
    assertThat(candidates.plans()).hasSize(7).doesNotHaveDuplicates();
    assertThat(candidates.plans().get(0).placements().values())
        .containsExactly(JvmPlan.Placement.TRUSTED, JvmPlan.Placement.WOVEN);
    assertThat(candidates.plans().get(6).placements().values())
        .containsExactly(JvmPlan.Placement.in("child-1"), JvmPlan.Placement.in("child-2"));
  }

  @Test
  void manyUnitsGiveALadderThatKeepsRivalsApartAndMovesTheQuietFirst() throws IOException {
    Planner planner =
        planner(
            "busy: {jar: j}, a: {jar: j, apart-from: [b, c]}, b: {jar: j}, c: {jar: j}, quiet: {jar: j}, old: {jar: j, jvm: child-1}");

    CandidatePlans candidates =
        CandidatePlans.of(planner, 12, unit -> Map.of("busy", 9, "quiet", 0).getOrDefault(unit, 5));

    List<JvmPlan> plans = candidates.plans();
    assertThat(candidates.complete()).isFalse();
    assertThat(plans)
        .startsWith(planner.plan())
        .allSatisfy(
            plan -> {
              assertThat(plan.placement("a").jvm())
                  .isNotIn(plan.placement("b").jvm(), plan.placement("c").jvm());
              assertThat(plan.jvms().get("child-1")).containsExactly("old");
            });
    assertThat(plans.get(1).jvms().get("host")).contains("busy").doesNotContain("quiet");
    assertThat(plans.get(plans.size() - 1).jvms()).hasSize(7);
  }

  @Test
  void theSafestIsChosenWithinTheBudgetAndTheFastestRegardless() {
    PlanMeasurement trusted = measured(JvmPlan.Placement.TRUSTED, 900, 50, null);
    PlanMeasurement woven = measured(JvmPlan.Placement.WOVEN, 800, 10, null);
    PlanMeasurement process = measured(JvmPlan.Placement.in("c"), 100, 90, null);
    List<PlanMeasurement> all =
        List.of(
            trusted, woven, process, measured(JvmPlan.Placement.in("d"), 9_999, 1, "it failed"));

    assertThat(new PlanComparison(all, new PlanComparison.Budget(0, 99)).safest).contains(process);
    assertThat(new PlanComparison(all, new PlanComparison.Budget(101, 99)).safest).contains(woven);
    assertThat(new PlanComparison(all, new PlanComparison.Budget(0, 89)).safest).contains(woven);
    assertThat(new PlanComparison(all, new PlanComparison.Budget(850, 99)).safest)
        .contains(trusted);
    assertThat(new PlanComparison(all, new PlanComparison.Budget(850, 20)).safest).isEmpty();
    assertThat(new PlanComparison(all, new PlanComparison.Budget(850, 20)).fastest)
        .contains(trusted);
  }

  private static PlanMeasurement measured(
      JvmPlan.Placement placement, double rate, long p99, String failure) {
    return new PlanMeasurement(new JvmPlan(Map.of("u", placement)), rate, 0, p99, failure);
  }
}
