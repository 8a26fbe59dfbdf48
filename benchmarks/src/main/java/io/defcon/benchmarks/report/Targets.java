package io.defcon.benchmarks.report;

import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.trial.Metric;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The project's aims, each against what a run measured. */
final class Targets {
  private final Results results;
  private final StringBuilder table =
      new StringBuilder("| | Target | Measured | |\n|---|---|---|---|\n");

  private Targets(Results results) {
    this.results = results;
  }

  /** As Markdown. What the run did not measure is left out. */
  static String table(Results results) {
    Targets targets = new Targets(results);
    List.of(200, 2_000).forEach(targets::addTrading);
    targets.addRest();
    return targets.table.toString();
  }

  private void addTrading(int traders) {
    String size = String.format(Locale.ROOT, ", %,d traders", traders);
    double rate = own(traders, Metric.TICKS_PER_SECOND);
    atLeast(
        "Throughput over the fastest bus" + size,
        2,
        rate / of(Entrant.BUSES, traders, Metric.TICKS_PER_SECOND).max().orElse(Double.NaN),
        "×");
    atMost(
        "p70 over the best bus's" + size,
        1,
        own(traders, Metric.P70_MICROS) / least(Entrant.BUSES, traders, Metric.P70_MICROS),
        "×");
    atMost(
        "p99 over the best bus's" + size,
        1,
        own(traders, Metric.P99_MICROS) / least(Entrant.BUSES, traders, Metric.P99_MICROS),
        "×");
    atMost(
        "Throughput lost to isolation" + size,
        10,
        100
            * (1
                - rate
                    / results.median(
                        Entrant.LABELS_FREEZE, false, traders, Metric.TICKS_PER_SECOND)),
        "%");
    atLeast(
        "Full workload's rate over the core's" + size,
        0.25,
        results.median(Entrant.DEFCON, true, traders, Metric.TICKS_PER_SECOND) / rate,
        "×");
    atMost(
        "Full workload's heap growth" + size,
        2,
        results.median(Entrant.DEFCON, true, traders, Metric.HEAP_GROWTH_MIB),
        " MiB");
  }

  private void addRest() {
    atLeast(
        "Best multi-JVM p70 over DEFCON's, 20 traders",
        10,
        least(Entrant.MULTI_JVM, 20, Metric.P70_MICROS) / own(20, Metric.P70_MICROS),
        "×");
    // Deliveries per tick are in proportion to the traders.
    atMost(
        "Cost of a delivery, 20,000 traders over 2,000",
        1.5,
        own(2_000, Metric.TICKS_PER_SECOND) / own(20_000, Metric.TICKS_PER_SECOND) / 10,
        "×");
    for (String filter : List.of("equality", "range")) {
      double few = results.nanos("Match.match", filter + " 1000");
      atMost(
          "Match by " + filter + ", 1,000,000 subscriptions over 1,000; the same 1,000 receivers",
          3,
          results.nanos("Match.match", filter + " 1000000") / few,
          "×");
      atMost(
          "The same, with any receiver",
          3,
          results.nanos("Match.match", filter + " 1000000 any") / few,
          "×");
    }
    atMost("Live heap, 2,000 traders", 64, own(2_000, Metric.LIVE_HEAP_MIB), " MiB");
    atMost("Live heap, 100,000 idle units", 256, results.probe(Metric.IDLE_UNITS_MIB), " MiB");
    atLeast(
        "Two workers over one",
        1.7,
        results.probe(Metric.TWO_WORKERS_PER_SECOND) / results.probe(Metric.ONE_WORKER_PER_SECOND),
        "×");
    atMost("An idle runtime's share of a core", 1, results.probe(Metric.IDLE_CORE_PERCENT), "%");
    atMost("A warm instance", 5, results.nanos("Instance.child", "") / 1e3, " µs");
    atMost(
        "Passing control between units, over a hand-off between threads",
        0.1,
        results.nanos("Context.passControl", "") / results.nanos("Thread.handOff", ""),
        "×");
    atMost(
        "A fresh instance, over a new thread",
        0.1,
        results.nanos("Context.freshInstance", "") / results.nanos("Thread.newThread", ""),
        "×");
    atMost("A cold load of 20 classes", 2, results.nanos("ColdLoad.load", "") / 1e9, " s");
  }

  private double own(int traders, Metric metric) {
    return results.median(Entrant.DEFCON, false, traders, metric);
  }

  private DoubleStream of(Set<Entrant> entrants, int traders, Metric metric) {
    return entrants.stream()
        .mapToDouble(entrant -> results.median(entrant, false, traders, metric))
        .filter(Double::isFinite);
  }

  private double least(Set<Entrant> entrants, int traders, Metric metric) {
    return of(entrants, traders, metric).min().orElse(Double.NaN);
  }

  private void atLeast(String what, double bound, double measured, String unit) {
    add(what, "≥", bound, measured, unit, measured >= bound);
  }

  private void atMost(String what, double bound, double measured, String unit) {
    add(what, "≤", bound, measured, unit, measured <= bound);
  }

  private void add(
      String what, String relation, double bound, double measured, String unit, boolean met) {
    if (Double.isFinite(measured)) {
      String target =
          relation + " " + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString() + unit;
      table.append(
          Report.row(
              Stream.of(what, target, Report.number(measured) + unit, met ? "met" : "**missed**")));
    }
  }
}
