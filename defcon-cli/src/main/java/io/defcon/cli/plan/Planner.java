package io.defcon.cli.plan;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.file.IsolationNeeds.Isolation;
import io.defcon.cli.plan.JvmPlan.Placement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the plan that meets the units' needs with the fewest JVMs, each unit at the weakest level
 * that is then open to it.
 */
public final class Planner {
  private static final int MAX_IN_CONFLICTS = 1_000;

  final Map<String, IsolationNeeds> needs = new LinkedHashMap<>();

  /** Both ways round, whichever unit stated it. */
  private final Map<String, Set<String>> rivals = new HashMap<>();

  private final Set<String> pins = new HashSet<>();
  private final List<Placement> children = new ArrayList<>();
  private int lastChild;
  private final JvmPlan plan;
  private final boolean fewest;

  /** Throws a mistake if there are too many conflicts. */
  public Planner(DeploymentSpec deployment) {
    deployment.units().forEach(unit -> needs.put(unit.name(), unit.needs()));
    needs.forEach(
        (name, own) -> {
          Optional.ofNullable(own.jvm()).ifPresent(pins::add);
          own.apartFrom()
              .forEach(
                  (other, location) -> {
                    rivals.computeIfAbsent(name, any -> new LinkedHashSet<>()).add(other);
                    rivals.computeIfAbsent(other, any -> new LinkedHashSet<>()).add(name);
                    if (rivals.size() > MAX_IN_CONFLICTS) {
                      throw location.error(
                          "'apart-from' may concern at most "
                              + MAX_IN_CONFLICTS
                              + " units; pin units with 'jvm' instead");
                    }
                  });
        });
    // Vertex 0 is the host's JVM with the trusted units. A pinned unit's place is settled.
    Map<String, Integer> vertices = new LinkedHashMap<>();
    List<BitSet> graph = new ArrayList<>(List.of(new BitSet()));
    needs.forEach(
        (name, own) -> {
          if (own.least() == Isolation.TRUSTED) {
            vertices.put(name, 0);
          } else if (own.jvm() == null && rivals.containsKey(name)) {
            vertices.put(name, graph.size());
            graph.add(new BitSet());
          }
        });
    vertices.forEach(
        (name, vertex) -> {
          if (needsOf(name).least() == Isolation.PROCESS) {
            graph.get(vertex).set(0);
            graph.get(0).set(vertex);
          }
          rivalsOf(name).stream()
              .map(vertices::get)
              .filter(Objects::nonNull)
              .forEach(graph.get(vertex)::set);
        });
    GraphColouring colouring = new GraphColouring(graph);
    fewest = colouring.isFewest();
    plan = placement(vertices, colouring);
  }

  private JvmPlan placement(Map<String, Integer> vertices, GraphColouring colouring) {
    Set<String> inHost =
        vertices.keySet().stream()
            .filter(
                name ->
                    colouring.colourOf(requireNonNull(vertices.get(name))) == colouring.colourOf(0))
            .collect(Collectors.toCollection(HashSet::new));
    Map<Integer, Placement> byColour = new HashMap<>();
    Map<String, Placement> placements = new LinkedHashMap<>();
    needs.forEach(
        (name, own) -> {
          Integer vertex = vertices.get(name);
          if (own.jvm() != null) {
            placements.put(name, Placement.in(own.jvm()));
          } else if (own.least() != Isolation.PROCESS
              && rivalsOf(name).stream().noneMatch(inHost::contains)) {
            inHost.add(name);
            placements.put(
                name, own.least() == Isolation.TRUSTED ? Placement.TRUSTED : Placement.WOVEN);
          } else {
            placements.put(
                name,
                vertex == null
                    ? child(0)
                    : byColour.computeIfAbsent(
                        colouring.colourOf(vertex), colour -> child(byColour.size())));
          }
        });
    return new JvmPlan(placements);
  }

  /** A seat in the child JVM of this number, among those that no unit is pinned to. */
  Placement child(int number) {
    while (children.size() <= number) {
      String name = "child-" + ++lastChild;
      if (!pins.contains(name)) {
        children.add(Placement.in(name));
      }
    }
    return children.get(number);
  }

  /** What {@code run} uses. */
  public JvmPlan plan() {
    return plan;
  }

  boolean isFewest() {
    return fewest;
  }

  IsolationNeeds needsOf(String unit) {
    return requireNonNull(needs.get(unit));
  }

  Set<String> rivalsOf(String unit) {
    return rivals.getOrDefault(unit, Set.of());
  }

  /** A unit in that JVM which this one may not share with. */
  Optional<String> rivalIn(JvmPlan where, String jvm, String unit) {
    return rivalsOf(unit).stream()
        .filter(
            other ->
                where.placements().containsKey(other) && where.placement(other).jvm().equals(jvm))
        .findFirst();
  }
}
