package io.defcon.benchmarks.trial;

/** What a trial measures. */
public enum Metric {
  TICKS_PER_SECOND,
  P50_MICROS,
  P70_MICROS,
  P99_MICROS,
  P999_MICROS,
  /** How many trades those are of. */
  LATENCY_SAMPLES,
  LIVE_HEAP_MIB,
  /** Of the live heap, between the end of the warm-up and the end of the trial. */
  HEAP_GROWTH_MIB,
  /** Of all the trial's processes. */
  RESIDENT_MIB,
  /** From before the runtime is built until every unit has started. */
  START_UP_MILLIS,
  IDLE_UNITS_MIB,
  IDLE_CORE_PERCENT,
  TWO_WORKERS_OVER_ONE
}
