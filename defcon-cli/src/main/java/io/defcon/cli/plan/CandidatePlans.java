package io.defcon.cli.plan;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.file.IsolationNeeds.Isolation;
import io.defcon.cli.plan.JvmPlan.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The plans to measure. All meet the units' needs.
 *
 * @param plans from the least safe to the safest
 * @param complete whether there are no others
 */
public record CandidatePlans(List<JvmPlan> plans, boolean complete) {
  private static final int MAX_STEPS = 100_000;

  /**
   * All of them if there are at most so many. Otherwise steps of a ladder that hardens the least
   * busy units first.
   */
  public static CandidatePlans of(Planner planner, int most, ToLongFunction<String> busyness) {
    Enumeration all = new Enumeration(planner, most);
    all.extend(new JvmPlan(Map.of()), 0);
    boolean complete = all.found.size() <= most && all.steps < MAX_STEPS;
    List<JvmPlan> plans = complete ? all.found : spread(ladder(planner, busyness), most);
    return new CandidatePlans(plans.stream().sorted(JvmPlan.SAFETY).toList(), complete);
  }

  private static List<JvmPlan> ladder(Planner planner, ToLongFunction<String> busyness) {
    List<String> units =
        planner.needs.keySet().stream()
            .filter(unit -> planner.needsOf(unit).jvm() == null)
            .sorted(Comparator.comparingLong(busyness))
            .toList();
    List<JvmPlan> steps = new ArrayList<>(List.of(planner.plan()));
    for (Isolation from : Isolation.values()) {
      for (String unit : units) {
        JvmPlan last = steps.get(steps.size() - 1);
        Placement placement = last.placement(unit);
        Map<String, List<String>> jvms = last.jvms();
        Stream<Placement> children = IntStream.iterate(0, i -> i + 1).mapToObj(planner::child);
        if (placement.level() != from
            || (from == Isolation.PROCESS
                && requireNonNull(jvms.get(placement.jvm())).size() == 1)) {
          continue;
        }
        steps.add(
            last.with(
                unit,
                switch (from) {
                  case TRUSTED -> Placement.WOVEN;
                  case WOVEN ->
                      children
                          .filter(child -> planner.rivalIn(last, child.jvm(), unit).isEmpty())
                          .findFirst()
                          .orElseThrow();
                  case PROCESS ->
                      children
                          .filter(child -> !jvms.containsKey(child.jvm()))
                          .findFirst()
                          .orElseThrow();
                }));
      }
    }
    return steps;
  }

  /** Evenly, with both ends. */
  private static List<JvmPlan> spread(List<JvmPlan> steps, int most) {
    return IntStream.range(0, most)
        .map(i -> (int) ((long) i * (steps.size() - 1) / (most - 1)))
        .distinct()
        .mapToObj(steps::get)
        .toList();
  }

  /** Gives up once it has found too many. */
  private static final class Enumeration {
    final List<JvmPlan> found = new ArrayList<>();
    private final Planner planner;
    private final List<String> units;
    private final int most;
    int steps;

    Enumeration(Planner planner, int most) {
      this.planner = planner;
      this.units = List.copyOf(planner.needs.keySet());
      this.most = most;
    }

    void extend(JvmPlan partial, int children) {
      if (found.size() > most || ++steps >= MAX_STEPS) {
        return;
      } else if (partial.placements().size() == units.size()) {
        found.add(partial);
        return;
      }
      String unit = units.get(partial.placements().size());
      IsolationNeeds own = planner.needsOf(unit);
      if (own.jvm() != null) {
        extend(partial.with(unit, Placement.in(own.jvm())), children);
        return;
      }
      for (Placement placement : List.of(Placement.TRUSTED, Placement.WOVEN)) {
        if (placement.level().compareTo(own.least()) >= 0
            && planner.rivalIn(partial, IsolationNeeds.HOST, unit).isEmpty()) {
          extend(partial.with(unit, placement), children);
        }
      }
      for (int child = 0; child <= children; child++) {
        if (planner.rivalIn(partial, planner.child(child).jvm(), unit).isEmpty()) {
          extend(partial.with(unit, planner.child(child)), Math.max(children, child + 1));
        }
      }
    }
  }
}
