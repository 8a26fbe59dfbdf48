package io.defcon.benchmarks.workload;

import io.defcon.benchmarks.multijvm.MultiJvmContestant;
import io.defcon.benchmarks.peers.DisruptorContestant;
import io.defcon.benchmarks.peers.GuavaContestant;
import io.defcon.benchmarks.peers.PekkoContestant;
import io.defcon.benchmarks.peers.VertxContestant;
import io.defcon.benchmarks.runtime.DefconContestant;
import io.defcon.benchmarks.runtime.SecurityMode;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Each contestant, in each of its set-ups. */
public enum ContestantKind {
  DEFCON("DEFCON"),
  NO_SECURITY("No security"),
  LABELS_FREEZE("Labels + freeze"),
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
  PROCESS("DEFCON, child JVM"),
  MANY_JARS("DEFCON, 20 jars"),
  VARIED("DEFCON, varied");

  /** Trusted, woven and in a child JVM. */
  public static final List<ContestantKind> LEVELS = List.of(LABELS_FREEZE, DEFCON, PROCESS);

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
  boolean isSlowToWarm() {
    return this == MANY_JARS || this == PROCESS;
  }

  /** Starts it. Only DEFCON has the {@code full} workload. */
  public Contestant start(Workload workload, TradeCounter counter, boolean full)
      throws IOException {
    return switch (this) {
      case DEFCON -> new DefconContestant(workload, counter, SecurityMode.ISOLATION, full);
      case NO_SECURITY -> new DefconContestant(workload, counter, SecurityMode.NO_SECURITY, full);
      case LABELS_FREEZE ->
          new DefconContestant(workload, counter, SecurityMode.LABELS_FREEZE, full);
      case LABELS_CLONE -> new DefconContestant(workload, counter, SecurityMode.LABELS_CLONE, full);
      case PROCESS -> new DefconContestant(workload, counter, SecurityMode.PROCESS, full);
      case MANY_JARS -> new DefconContestant(workload, counter, SecurityMode.MANY_JARS, full);
      case VARIED -> new DefconContestant(workload, counter, SecurityMode.VARIED, full);
      case GUAVA -> new GuavaContestant(workload, counter);
      case PEKKO_1, PEKKO_2 -> new PekkoContestant(workload, counter, this == PEKKO_1 ? 1 : 2);
      case VERTX -> new VertxContestant(workload, counter);
      case DISRUPTOR -> new DisruptorContestant(workload, counter);
      case TCP_BROADCAST, TCP_FILTERED ->
          new MultiJvmContestant(
              workload, counter, MultiJvmContestant.Transport.TCP, this == TCP_FILTERED);
      case AERON_BROADCAST, AERON_FILTERED ->
          new MultiJvmContestant(
              workload, counter, MultiJvmContestant.Transport.AERON, this == AERON_FILTERED);
    };
  }
}
