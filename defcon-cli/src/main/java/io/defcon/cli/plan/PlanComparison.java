package io.defcon.cli.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Answers both questions from the plans' measurements. */
public final class PlanComparison {
  /** The least throughput and the longest p99 that will do. */
  public record Budget(double eventsPerSecond, long p99Nanos) {
    boolean allows(PlanMeasurement measured) {
      return measured.eventsPerSecond() >= eventsPerSecond && measured.p99Nanos() <= p99Nanos;
    }
  }

  private final List<PlanMeasurement> measured;
  private final Budget budget;
  final Optional<PlanMeasurement> safest;
  final Optional<PlanMeasurement> fastest;

  /** Of two plans that are equally safe, the faster wins. */
  public PlanComparison(List<PlanMeasurement> measured, Budget budget) {
    this.measured = measured;
    this.budget = budget;
    List<PlanMeasurement> sound = measured.stream().filter(each -> each.failure() == null).toList();
    Comparator<PlanMeasurement> speed =
        Comparator.comparingDouble(PlanMeasurement::eventsPerSecond);
    safest =
        sound.stream()
            .filter(budget::allows)
            .max(Comparator.comparing(PlanMeasurement::plan, JvmPlan.SAFETY).thenComparing(speed));
    fastest = sound.stream().max(speed);
  }

  /** Whether any plan is within the budget. */
  public boolean hasAnswer() {
    return safest.isPresent();
  }

  /** {@code complete} says that there are no other plans. */
  public void print(DeploymentSpec deployment, boolean complete, CommandConsole console) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Plan    Events/s   p50 us   p99 us  JVMs, from the least safe plan to the safest"));
    ObjectNode json = CommandConsole.document().put("allPlans", complete);
    ArrayNode plans = json.putArray("plans");
    for (PlanMeasurement each : measured) {
      int number = plans.size() + 1;
      ObjectNode row = plans.addObject().put("number", number);
      PlanReport.describe(each.plan(), deployment, row);
      if (each.failure() != null) {
        row.put("failure", each.failure());
        lines.add(
            String.format(
                Locale.ROOT,
                "%4d %29s  %s (%s)",
                number,
                "failed",
                brief(each.plan()),
                each.failure()));
      } else {
        row.put("eventsPerSecond", Math.round(each.eventsPerSecond()))
            .put("p50Micros", each.p50Nanos() / 1e3)
            .put("p99Micros", each.p99Nanos() / 1e3)
            .put("withinBudget", budget.allows(each));
        lines.add(
            String.format(
                Locale.ROOT,
                "%4d %,11.0f %,8.0f %,8.0f  %s",
                number,
                each.eventsPerSecond(),
                each.p50Nanos() / 1e3,
                each.p99Nanos() / 1e3,
                brief(each.plan())));
      }
    }
    if (!complete) {
      lines.add("These are some of the possible plans; --max-plans measures more.");
    }
    answer("safest", "The safest within the budget", safest, lines, json);
    answer("fastest", "The fastest that meets the units' needs", fastest, lines, json);
    console.result(lines, json);
  }

  private void answer(
      String key,
      String title,
      Optional<PlanMeasurement> chosen,
      List<String> lines,
      ObjectNode json) {
    lines.add("");
    if (chosen.isEmpty()) {
      json.putNull(key);
      lines.add(
          title
              + ": none"
              + (fastest.isEmpty()
                  ? ", since every plan failed."
                  : "; widen the budget, or ask for less isolation."));
      return;
    }
    int number = measured.indexOf(chosen.get()) + 1;
    json.put(key, number);
    lines.add(title + ": plan " + number + ". To run it, give the units these keys:");
    chosen
        .get()
        .plan()
        .placements()
        .forEach(
            (unit, placement) ->
                lines.add(
                    "  "
                        + unit
                        + ": {isolation: "
                        + Phrases.hyphenated(placement.level().name())
                        + (placement.jvm().equals(IsolationNeeds.HOST)
                            ? ""
                            : ", jvm: " + placement.jvm())
                        + "}"));
  }

  private static String brief(JvmPlan plan) {
    return plan.jvms().entrySet().stream()
        .filter(jvm -> !jvm.getValue().isEmpty())
        .map(
            jvm ->
                (jvm.getKey().equals(IsolationNeeds.HOST) ? "host" : "child")
                    + "["
                    + PlanReport.members(plan, jvm.getValue())
                    + "]")
        .collect(Collectors.joining(" "));
  }
}
