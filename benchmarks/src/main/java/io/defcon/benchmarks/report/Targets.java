package io.defcon.benchmarks.report;

import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.workload.ContestantKind;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The project's aims, each against what a run measured. One is met or missed only if every repeat
 * says so.
 */
final class Targets {
  private static final Set<ContestantKind> DEFCON = Set.of(ContestantKind.DEFCON);
  private static final Set<ContestantKind> GUAVA = Set.of(ContestantKind.GUAVA);

  private final Results results;
  private final StringBuilder table =
      new StringBuilder(
          "| Measure | Target | Median | Spread | Verdict |\n|---|---|--:|--:|---|\n");

  private Targets(Results results) {
    this.results = results;
  }

  /** As Markdown. What the run did not measure is left out. */
  static String table(Results results) {
    Targets targets = new Targets(results);
    List.of(200, 2_000).forEach(targets::addTrading);
    targets.addPlacement();
    targets.addScale();
    targets.addCosts();
    return targets.table.toString();
  }

  private void addTrading(int traders) {
    String size = String.format(Locale.ROOT, ", %,d traders", traders);
    atLeast(
        "Throughput over the fastest bus" + size,
        1.5,
        overBuses(ContestantKind.DEFCON, false, traders),
        "×");
    atLeast(
        "The same, from 20 jars" + size,
        1.1,
        overBuses(ContestantKind.MANY_JARS, false, traders),
        "×");
    atMost(
        "p70 over Guava's" + size, 2, results.latencyOver(GUAVA, traders, Metric.P70_MICROS), "×");
    atMost(
        "p70 over the best of Pekko's and Vert.x's" + size,
        1,
        results.latencyOver(
            EnumSet.range(ContestantKind.PEKKO_1, ContestantKind.VERTX),
            traders,
            Metric.P70_MICROS),
        "×");
    cost(
        "Extra cost of the varied workload" + size,
        25,
        results.rateOver(ContestantKind.VARIED, false, traders, DEFCON, traders));
    cost(
        "Extra cost of isolation" + size,
        10,
        results.rateOver(
            ContestantKind.DEFCON, false, traders, Set.of(ContestantKind.LABELS_FREEZE), traders));
    if (traders == 2_000) {
      atLeast(
          "Full workload's rate over the fastest bus's core" + size,
          0.28,
          overBuses(ContestantKind.DEFCON, true, traders),
          "×");
    }
    atMost(
        "Full workload's heap growth" + size,
        2,
        results.figure(ContestantKind.DEFCON, true, traders, Metric.HEAP_GROWTH_MIB),
        " MiB");
  }

  private RepeatedFigure overBuses(ContestantKind kind, boolean full, int traders) {
    return results.rateOver(kind, full, traders, ContestantKind.BUSES, traders);
  }

  private void addPlacement() {
    atLeast(
        "Ticks a second in a child JVM, 100 traders",
        255_000,
        results.figure(ContestantKind.PROCESS, false, Trial.LEVEL_TRADERS, Metric.TICKS_PER_SECOND),
        "");
    atLeast("Two workers over one", 1.6, results.probe(Metric.TWO_WORKERS_OVER_ONE), "×");
    atLeast(
        "Best multi-JVM p70 over DEFCON's, 20 traders",
        10,
        bestOverOwn(Metric.P70_MICROS, Comparator.naturalOrder()),
        "×");
    add(
        "Best multi-JVM throughput over DEFCON's, 20 traders",
        "none",
        bestOverOwn(Metric.TICKS_PER_SECOND, Comparator.reverseOrder()),
        "×",
        "");
  }

  /** The best of the set-ups with several JVMs, over DEFCON. */
  private RepeatedFigure bestOverOwn(Metric metric, Comparator<Double> order) {
    return ContestantKind.MULTI_JVM.stream()
        .map(kind -> results.figure(kind, false, Trial.MULTI_JVM_TRADERS, metric))
        .filter(figure -> figure.repeats() > 0)
        .min(Comparator.comparing(RepeatedFigure::median, order))
        .orElse(RepeatedFigure.UNMEASURED)
        .over(own(Trial.MULTI_JVM_TRADERS, metric));
  }

  private void addScale() {
    // Deliveries per tick are in proportion to the traders.
    atMost(
        "Cost of a delivery, 20,000 traders over 2,000",
        1.5,
        results
            .rateOver(ContestantKind.DEFCON, false, 2_000, DEFCON, 20_000)
            .map(ratio -> ratio / 10),
        "×");
    for (String filter : List.of("equality", "range")) {
      String match = "Match by " + filter + " among 1,000,000 subscriptions, ";
      boolean range = filter.equals("range");
      atMost(
          match + "the same 1,000 receivers",
          range ? 740 : 360,
          results.nanos("Match.match", filter + " 1000000"),
          " ns");
      atMost(
          match + "any receiver",
          range ? 1_540 : 740,
          results.nanos("Match.match", filter + " 1000000 any"),
          " ns");
    }
    atMost("Live heap, 2,000 traders", 29, own(2_000, Metric.LIVE_HEAP_MIB), " MiB");
    atMost("Live heap, 100,000 idle units", 228, results.probe(Metric.IDLE_UNITS_MIB), " MiB");
    atMost("An idle runtime's share of a core", 1, results.probe(Metric.IDLE_CORE_PERCENT), "%");
  }

  private void addCosts() {
    atMost(
        "A warm instance", 5, results.nanos("Instance.child", "").map(nanos -> nanos / 1e3), " µs");
    atMost(
        "Passing control between units, over a hand-off between threads",
        0.1,
        results.nanos("Context.passControl", "").over(results.nanos("Thread.handOff", "")),
        "×");
    atMost(
        "A fresh instance, over a new thread",
        0.1,
        results.nanos("Context.freshInstance", "").over(results.nanos("Thread.newThread", "")),
        "×");
    atMost(
        "A cold load of 20 classes",
        2,
        results.nanos("ColdLoad.load", "").map(nanos -> nanos / 1e9),
        " s");
  }

  private RepeatedFigure own(int traders, Metric metric) {
    return results.figure(ContestantKind.DEFCON, false, traders, metric);
  }

  private void atLeast(String what, double bound, RepeatedFigure measured, String unit) {
    add(
        what,
        target("≥", bound, unit),
        measured,
        unit,
        verdict(measured, measured.low() >= bound, measured.high() < bound));
  }

  private void atMost(String what, double bound, RepeatedFigure measured, String unit) {
    add(
        what,
        target("≤", bound, unit),
        measured,
        unit,
        verdict(measured, measured.high() <= bound, measured.low() > bound));
  }

  /** More work cannot take less time, so a negative cost shows only that the noise is larger. */
  private void cost(String what, double bound, RepeatedFigure rate) {
    RepeatedFigure percent = rate.map(ratio -> 100 * (1 / ratio - 1));
    if (percent.median() < 0) {
      add(what, target("≤", bound, "%"), percent, "%", "noise");
    } else {
      atMost(what, bound, percent, "%");
    }
  }

  private static String verdict(RepeatedFigure measured, boolean allMeet, boolean allMiss) {
    return measured.repeats() < 2
        ? "one run only"
        : allMeet ? "met" : allMiss ? "**missed**" : "inconclusive";
  }

  private static String target(String relation, double bound, String unit) {
    return relation + " " + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString() + unit;
  }

  private void add(
      String what, String target, RepeatedFigure measured, String unit, String verdict) {
    if (measured.repeats() > 0) {
      String spread =
          measured.repeats() < 2
              ? ""
              : ResultsPage.number(measured.low()) + " to " + ResultsPage.number(measured.high());
      table.append(
          ResultsPage.row(
              Stream.of(
                  what, target, ResultsPage.number(measured.median()) + unit, spread, verdict)));
    }
  }
}
