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
public record JvmPlan(Map<String, Seat> seats) {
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
  public record Seat(Isolation level, String jvm) {
    static final Seat TRUSTED = new Seat(Isolation.TRUSTED, IsolationNeeds.HOST);
    static final Seat WOVEN = new Seat(Isolation.WOVEN, IsolationNeeds.HOST);

    static Seat in(String child) {
      return new Seat(Isolation.PROCESS, child);
    }
  }

  /** Where a unit runs. */
  public Seat seat(String unit) {
    return requireNonNull(seats.get(unit));
  }

  /** The units of each JVM, the host's first. */
  public Map<String, List<String>> jvms() {
    Map<String, List<String>> jvms =
        new LinkedHashMap<>(Map.of(IsolationNeeds.HOST, new ArrayList<>()));
    seats.forEach(
        (unit, seat) -> jvms.computeIfAbsent(seat.jvm, jvm -> new ArrayList<>()).add(unit));
    return jvms;
  }

  /** The heap of each child JVM. */
  public Map<String, Integer> heapsMib(List<UnitEntry> units) {
    Map<String, Long> sums = new LinkedHashMap<>();
    Set<String> withUsual = new HashSet<>();
    for (UnitEntry unit : units) {
      String jvm = seat(unit.name()).jvm;
      Integer own = unit.needs().heapMib();
      sums.merge(
          jvm,
          (long) (own != null ? own.intValue() : withUsual.add(jvm) ? USUAL_HEAP_MIB : 0),
          Long::sum);
    }
    sums.remove(IsolationNeeds.HOST);
    Map<String, Integer> heaps = new LinkedHashMap<>();
    sums.forEach((jvm, sum) -> heaps.put(jvm, (int) Math.min(sum, Integer.MAX_VALUE)));
    return heaps;
  }

  JvmPlan with(String unit, Seat seat) {
    Map<String, Seat> changed = new LinkedHashMap<>(seats);
    changed.put(unit, seat);
    return new JvmPlan(changed);
  }

  private long count(Isolation level) {
    return seats.values().stream().filter(seat -> seat.level == level).count();
  }

  private long sharingPairs() {
    return jvms().values().stream()
        .mapToLong(units -> (long) units.size() * (units.size() - 1) / 2)
        .sum();
  }
}
