package io.defcon.cli.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.file.IsolationNeeds.Isolation;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Phrases;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Prints a plan, and why each pair of units in it is apart. */
public final class PlanReport {
  /** With more, the pairs are too many to read. */
  private static final int MAX_UNITS_FOR_ALL_PAIRS = 100;

  private PlanReport() {}

  /** Prints the planner's own plan. */
  public static void print(DeploymentSpec deployment, CommandConsole console) {
    Planner planner = new Planner(deployment);
    JvmPlan plan = planner.plan();
    Map<String, List<String>> jvms = plan.jvms();
    Map<String, Integer> heaps = plan.heapsMib(deployment.units());
    List<String> lines = new ArrayList<>();
    lines.add(
        jvms.size()
            + (jvms.size() == 1 ? " JVM" : " JVMs")
            + (planner.isFewest()
                ? ", the fewest that will do."
                : ". Fewer might do, but the search found none."));
    jvms.forEach(
        (jvm, units) ->
            lines.add(
                "  "
                    + jvm
                    + (heaps.containsKey(jvm) ? " (" + heaps.get(jvm) + " MiB)" : "")
                    + ": "
                    + (units.isEmpty() ? "the runtime alone" : members(plan, units))));
    ObjectNode json = CommandConsole.document().put("fewest", planner.isFewest());
    describe(plan, deployment, json);

    List<String> units = List.copyOf(plan.placements().keySet());
    boolean all = units.size() <= MAX_UNITS_FOR_ALL_PAIRS;
    ArrayNode apart = json.put("allPairs", all).putArray("apart");
    Set<String> done = new HashSet<>();
    for (String first : units) {
      done.add(first);
      for (String second : all ? units : planner.rivalsOf(first)) {
        if (!done.contains(second)
            && !plan.placement(first).jvm().equals(plan.placement(second).jvm())) {
          if (apart.isEmpty()) {
            lines.add(
                all ? "Apart:" : "Apart (of so many units, only the pairs that the file names):");
          }
          String reason = reason(planner, first, second);
          lines.add("  " + first + ", " + second + ": " + reason);
          apart.addObject().put("reason", reason).putArray("units").add(first).add(second);
        }
      }
    }
    console.result(lines, json);
  }

  /** Adds the key {@code jvms}. */
  static void describe(JvmPlan plan, DeploymentSpec deployment, ObjectNode json) {
    ObjectNode jvms = json.putObject("jvms");
    Map<String, Integer> heaps = plan.heapsMib(deployment.units());
    plan.jvms()
        .forEach(
            (name, units) -> {
              ObjectNode jvm = jvms.putObject(name);
              Optional.ofNullable(heaps.get(name)).ifPresent(mib -> jvm.put("heapMib", mib));
              ObjectNode levels = jvm.putObject("units");
              units.forEach(
                  unit ->
                      levels.put(unit, Phrases.hyphenated(plan.placement(unit).level().name())));
            });
  }

  static String members(JvmPlan plan, List<String> units) {
    return units.stream()
        .map(unit -> plan.placement(unit).level() == Isolation.TRUSTED ? unit + " (trusted)" : unit)
        .collect(Collectors.joining(", "));
  }

  private static String reason(Planner planner, String first, String second) {
    List<BiFunction<String, String, Optional<String>>> kinds =
        List.of(
            (one, other) ->
                Optional.of(one + " will not share a JVM with " + other)
                    .filter(text -> planner.needsOf(one).apartFrom().containsKey(other)),
            (one, other) ->
                Optional.ofNullable(planner.needsOf(one).jvm())
                    .map(jvm -> one + " is pinned to the JVM " + jvm),
            (one, other) ->
                Optional.of(one + " needs a child JVM, and " + other + " does not")
                    .filter(
                        text ->
                            planner.needsOf(one).least() == Isolation.PROCESS
                                && planner
                                    .plan()
                                    .placement(other)
                                    .jvm()
                                    .equals(IsolationNeeds.HOST)),
            (one, other) ->
                planner
                    .rivalIn(planner.plan(), planner.plan().placement(other).jvm(), one)
                    .map(
                        rival ->
                            one
                                + " must be apart from "
                                + rival
                                + ", which shares a JVM with "
                                + other));
    return kinds.stream()
        .flatMap(kind -> kind.apply(first, second).or(() -> kind.apply(second, first)).stream())
        .findFirst()
        .orElse("they could share, but others need both their JVMs");
  }
}
