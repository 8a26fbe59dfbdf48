package io.defcon.benchmarks.workload;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Each contestant, in each of its set-ups. Those of DEFCON differ in what the units do and how they
 * are deployed, not in the runtime.
 */
public enum ContestantKind {
  /** Everything on: labels, the sandbox for every unit, and the default limits. */
  DEFCON("DEFCON"),
  /** Trusted units, public labels. */
  NO_SECURITY("No security"),
  /** Trusted units. */
  LABELS_FREEZE("Labels + freeze"),
  /** Trusted units, which deep-copy what they receive. */
  LABELS_CLONE("Labels + clone"),
  GUAVA("Guava EventBus"),
  PEKKO_1("Pekko, 1 thread"),
  PEKKO_2("Pekko, 2 threads"),
  VERTX("Vert.x"),
  DISRUPTOR("Hand-wired Disruptor"),
  TCP_BROADCAST("TCP, broadcast"),
  TCP_FILTERED("TCP, filtered"),
  AERON_BROADCAST("Aeron, broadcast"),
  AERON_FILTERED("Aeron, filtered"),
  /** Everything on, with every unit in one child JVM. */
  PROCESS("DEFCON, child JVM"),
  /** Everything on, with traders from copies of their jar, so that handlers are of many classes. */
  MANY_JARS("DEFCON, 20 jars"),
  /** Everything on, with ranges, a dozen parts in an event, and names that are not literals. */
  VARIED("DEFCON, varied");

  /** Trusted, woven and in a child JVM. */
  public static final List<ContestantKind> LEVELS = List.of(LABELS_FREEZE, DEFCON, PROCESS);

  /** The paper's four. */
  public static final Set<ContestantKind> MODES =
      Collections.unmodifiableSet(EnumSet.range(DEFCON, LABELS_CLONE));

  public static final Set<ContestantKind> BUSES =
      Collections.unmodifiableSet(EnumSet.range(GUAVA, VERTX));
  public static final Set<ContestantKind> MULTI_JVM =
      Collections.unmodifiableSet(EnumSet.range(TCP_BROADCAST, AERON_FILTERED));

  private final String title;

  ContestantKind(String title) {
    this.title = title;
  }

  /** What tables and charts call it. */
  public String title() {
    return title;
  }

  /** Whether it has far more code to compile than the others, or two JVMs that compile at once. */
  public boolean isSlowToWarm() {
    return this == MANY_JARS || this == PROCESS;
  }
}
