package io.defcon.cli.plan;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentSpec.UnitEntry;
import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.file.IsolationNeeds.Isolation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where each unit runs, by its name, in the file's order. */
public record JvmPlan(Map<String, Placement> placements) {
  /** For the units that state no heap, between them. */
  private static final int USUAL_HEAP_MIB = 256;

  /**
   * From the least safe: by trusted units, then by units in the host's JVM, then by pairs that
   * share a JVM.
   */
  public static final Comparator<JvmPlan> SAFETY =
      Comparator.<JvmPlan>comparingLong(plan -> plan.count(Isolation.TRUSTED))
          .thenComparingLong(plan -> -plan.count(Isolation.PROCESS))
          .thenComparingLong(JvmPlan::sharingPairs)
          .reversed();

  /** A unit's level, and the name of its JVM. */
  public record Placement(Isolation level, String jvm) {
    static final Placement TRUSTED = new Placement(Isolation.TRUSTED, IsolationNeeds.HOST);
    static final Placement WOVEN = new Placement(Isolation.WOVEN, IsolationNeeds.HOST);

    static Placement in(String child) {
      return new Placement(Isolation.PROCESS, child);
    }
  }

  /** Where a unit runs. */
  public Placement placement(String unit) {
    return requireNonNull(placements.get(unit));
  }

  /** The units of each JVM, the host's first. */
  public Map<String, List<String>> jvms() {
    Map<String, List<String>> jvms =
        new LinkedHashMap<>(Map.of(IsolationNeeds.HOST, new ArrayList<>()));
    placements.forEach(
        (unit, placement) ->
            jvms.computeIfAbsent(placement.jvm, jvm -> new ArrayList<>()).add(unit));
    return jvms;
  }

  /** The heap of each child JVM. */
  public Map<String, Integer> heapsMib(List<UnitEntry> units) {
    Map<String, Integer> heaps = new LinkedHashMap<>();
    Set<String> withUsual = new HashSet<>();
    for (UnitEntry unit : units) {
      String jvm = placement(unit.name()).jvm;
      Integer own = unit.needs().heapMib();
      int mib = own != null ? own : withUsual.add(jvm) ? USUAL_HEAP_MIB : 0;
      heaps.merge(jvm, mib, (sum, more) -> (int) Math.min((long) sum + more, Integer.MAX_VALUE));
    }
    heaps.remove(IsolationNeeds.HOST);
    return heaps;
  }

  JvmPlan with(String unit, Placement placement) {
    Map<String, Placement> changed = new LinkedHashMap<>(placements);
    changed.put(unit, placement);
    return new JvmPlan(changed);
  }

  private long count(Isolation level) {
    return placements.values().stream().filter(placement -> placement.level == level).count();
  }

  private long sharingPairs() {
    return jvms().values().stream()
        .mapToLong(units -> (long) units.size() * (units.size() - 1) / 2)
        .sum();
  }
}
