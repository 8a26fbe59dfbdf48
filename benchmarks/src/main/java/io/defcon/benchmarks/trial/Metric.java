package io.defcon.benchmarks.trial;

/** What a trial measures. */
public enum Metric {
  TICKS_PER_SECOND("Ticks a second"),
  P50_MICROS("p50 µs"),
  P70_MICROS("p70 µs"),
  P99_MICROS("p99 µs"),
  P999_MICROS("p99.9 µs"),
  LATENCY_SAMPLES("Trades timed"),
  LIVE_HEAP_MIB("Live heap MiB"),
  /** Of the live heap, between the end of the warm-up and the end of the trial. */
  HEAP_GROWTH_MIB("Heap growth MiB"),
  /** Of all the trial's processes. */
  RESIDENT_MIB("Resident MiB"),
  /** From before the runtime is built until every unit has started. */
  START_UP_MILLIS("Start-up ms"),
  IDLE_UNITS_MIB("Live heap of idle units MiB"),
  IDLE_CORE_PERCENT("Idle share of a core %"),
  TWO_WORKERS_OVER_ONE("Two workers over one");

  /** What tables and charts call it. */
  public final String title;

  Metric(String title) {
    this.title = title;
  }
}
