package io.defcon;

import java.time.Duration;

/** The things that a host can cap, with their defaults. See {@link Limits}. */
public enum Limit {
  /** Processor time of one callback of a sandboxed unit: 2 seconds. The unit fails. */
  CALLBACK_CPU_TIME(Duration.ofSeconds(2)),
  /**
   * Mebibytes that one callback of a sandboxed unit allocates, kept or not: 256. The unit fails.
   */
  CALLBACK_ALLOCATED_MIB(256),
  /** Depth of a sandboxed unit's own calls: 2,000. The unit fails. */
  CALLBACK_FRAMES(2_000),
  /** Events published in one callback: 100,000. The call throws. */
  PUBLISHES_PER_CALLBACK(100_000),
  /** Live subscriptions of one unit: 100,000. The call throws. */
  SUBSCRIPTIONS(100_000),
  /** Pending timers of one unit: 100,000. The call throws. */
  TIMERS(100_000),
  /** Tags in one label: 100,000. The call throws. */
  TAGS_PER_LABEL(100_000),
  /** Parts that one unit adds to one event: 1,024. The call throws. */
  PARTS_PER_EVENT(1_024),
  /**
   * Mebibytes that one unit puts into one event or one request to a gate, counted as if written out
   * in full: 16. The call throws.
   */
  VALUE_MIB(16),
  /** Live children and instances of one deployment: 250,000. The new one is not started. */
  DESCENDANTS(250_000),
  /** Live pull units among those: 256. The new one is not started. */
  PULL_THREADS(256),
  /** How long a managed instance lives without a delivery, unless its spec says: 5 minutes. */
  INSTANCE_IDLE_TIME(Duration.ofMinutes(5)),
  /** Secrecy sets that a managed subscription combines in one event: 8. Past it, none is. */
  MANAGED_SECRECY_SETS(8),
  /** Events waiting for a worker before ports must wait: 65,536. Per runtime only. */
  SOFT_BACKLOG(65_536),
  /**
   * Events waiting before a deployment that feeds on its own fails: 1,000,000. Per runtime only.
   */
  HARD_BACKLOG(1_000_000),
  /**
   * Events waiting for a pull unit, a port subscription, a tap, or a deployment that has a thread
   * or a JVM of its own: 65,536. What feeds it waits.
   */
  MAILBOX(65_536),
  /** Log lines and reports of one deployment in a second: 1,000. The rest are counted. */
  REPORTS_PER_SECOND(1_000),
  /** Events that one call of {@code retain} keeps: 50,000. No more are added. Per runtime only. */
  RETAINED_EVENTS(50_000),
  /** How long closing waits without progress: 10 seconds. Per runtime only. */
  DRAIN_TIME(Duration.ofSeconds(10)),
  /**
   * Mebibytes waiting in any one backlog: an eighth of the heap, up to 256. What feeds it waits.
   */
  BACKLOG_MIB(Math.min(256, heapMib() / 8)),
  /** How long a full backlog may hold up others: 5 seconds. Its receiver is cut off. */
  LAG_TIME(Duration.ofSeconds(5)),
  /**
   * How long a deployment or port may hold up others on its worker: 200 milliseconds. It is moved
   * to a thread of its own.
   */
  WORKER_TIME(Duration.ofMillis(200)),
  /**
   * Mebibytes that a deployment's sandboxed units keep in this JVM: a quarter of the heap. The
   * deployment fails.
   */
  KEPT_MIB(heapMib() / 4);

  /** An {@code Integer} or a {@code Duration}. */
  @SuppressWarnings("ImmutableEnumChecker")
  final Object standard;

  Limit(Object standard) {
    this.standard = standard;
  }

  private static int heapMib() {
    return (int) Math.max(8, Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() >> 20));
  }
}
