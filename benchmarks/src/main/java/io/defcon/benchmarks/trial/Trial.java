package io.defcon.benchmarks.trial;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.defcon.benchmarks.multijvm.MultiJvmContestant;
import io.defcon.benchmarks.multijvm.MultiJvmContestant.Transport;
import io.defcon.benchmarks.peers.DisruptorContestant;
import io.defcon.benchmarks.peers.GuavaContestant;
import io.defcon.benchmarks.peers.PekkoContestant;
import io.defcon.benchmarks.peers.VertxContestant;
import io.defcon.benchmarks.runtime.DefconContestant;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.ContestantKind;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.benchmarks.workload.TickSender;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * One contestant on one workload, in a JVM of its own.
 *
 * @param kind who runs
 * @param full whether it is the full workload, and not the core one
 * @param traders how many
 */
public record Trial(@JsonProperty("entrant") ContestantKind kind, boolean full, int traders) {
  /** The rate at which latency is measured. */
  public static final int TICKS_PER_SECOND = 10_000;

  /** So few get the small heap, which lets resident memory be compared. */
  public static final int LEVEL_TRADERS = 100;

  /** How many the target against several JVMs is for. */
  public static final int MULTI_JVM_TRADERS = 20;

  static final int WINDOWS_PER_SECOND = 10;
  static final int PACED_WINDOWS_PER_SECOND = 2;
  private static final Duration WINDOW = Duration.ofSeconds(1).dividedBy(WINDOWS_PER_SECOND);
  private static final int PACED_CYCLES =
      TICKS_PER_SECOND / Workload.CYCLE / PACED_WINDOWS_PER_SECOND;

  /** What its {@link TrialGroup} can have it do. */
  enum Step {
    WARM_UP,
    FLAT_OUT,
    PACED,
    SUM_UP
  }

  /**
   * Takes the three components and the least time to warm up, and then a step on each line of
   * input.
   */
  public static void main(String[] arguments) throws IOException {
    new Trial(
            ContestantKind.valueOf(arguments[0]),
            Boolean.parseBoolean(arguments[1]),
            Integer.parseInt(arguments[2]))
        .serve(
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)),
            Integer.parseInt(arguments[3]));
  }

  /** Starts a contestant in this JVM. Only DEFCON has the {@code full} workload. */
  public static Contestant start(
      ContestantKind kind, Workload workload, TradeCounter counter, boolean full)
      throws IOException {
    return switch (kind) {
      case DEFCON, NO_SECURITY, LABELS_FREEZE, LABELS_CLONE, PROCESS, MANY_JARS, VARIED ->
          new DefconContestant(workload, counter, kind, full);
      case GUAVA -> new GuavaContestant(workload, counter);
      case PEKKO_1 -> new PekkoContestant(workload, counter, 1);
      case PEKKO_2 -> new PekkoContestant(workload, counter, 2);
      case VERTX -> new VertxContestant(workload, counter);
      case DISRUPTOR -> new DisruptorContestant(workload, counter);
      case TCP_BROADCAST -> new MultiJvmContestant(workload, counter, Transport.TCP, false);
      case TCP_FILTERED -> new MultiJvmContestant(workload, counter, Transport.TCP, true);
      case AERON_BROADCAST -> new MultiJvmContestant(workload, counter, Transport.AERON, false);
      case AERON_FILTERED -> new MultiJvmContestant(workload, counter, Transport.AERON, true);
    };
  }

  /** The few traders that are compared with several JVMs get a heap to match. */
  TrialJvm fork(List<String> options, int seconds) throws IOException {
    List<String> heap = traders < Workload.SYMBOLS ? List.of("-Xms64m", "-Xmx64m") : Jvm.LARGE_HEAP;
    return new TrialJvm(heap, options, Trial.class, kind, full, traders, seconds);
  }

  private void serve(BufferedReader steps, int seconds) throws IOException {
    Workload workload = new Workload(traders);
    TradeCounter counter = new TradeCounter();
    long start = System.nanoTime();
    try (Contestant contestant = start(kind, workload, counter, full)) {
      TrialJvm.print(Metric.START_UP_MILLIS, (System.nanoTime() - start) / 1e6);
      TickSender sender = new TickSender(workload, contestant, counter);
      List<Double> rates = new ArrayList<>();
      Histogram latencies = new Histogram(3);
      double warmHeap = 0;
      for (String step; (step = steps.readLine()) != null; TrialJvm.printDone()) {
        switch (Step.valueOf(step)) {
          case WARM_UP -> warmHeap = warmUp(sender, seconds);
          case FLAT_OUT -> {
            rates.add(sender.flatOut(WINDOW));
            TrialJvm.print(Metric.TICKS_PER_SECOND, rates.get(rates.size() - 1));
          }
          case PACED -> latencies.add(sender.paced(TICKS_PER_SECOND, PACED_CYCLES));
          case SUM_UP -> sumUp(rates, latencies, warmHeap);
        }
      }
    }
  }

  /** Gives the live heap afterwards. */
  private double warmUp(TickSender sender, int seconds) {
    Jvm.warmUp(
        () -> {
          sender.paced(
              10 * TICKS_PER_SECOND, 2); // So that the code is compiled once, for both phases.
          sender.flatOut(WINDOW.multipliedBy(3));
        },
        Duration.ofSeconds(seconds),
        Duration.ofSeconds(2 + (kind.isSlowToWarm() || full ? 5L : 3L) * seconds));
    double heap = Jvm.liveHeapMib();
    sender.flatOut(WINDOW);
    return heap;
  }

  private static void sumUp(List<Double> rates, Histogram latencies, double warmHeap)
      throws IOException {
    TrialJvm.print(Metric.TICKS_PER_SECOND, rates.stream().sorted().toList().get(rates.size() / 2));
    TrialJvm.print(Metric.LATENCY_SAMPLES, Math.toIntExact(latencies.getTotalCount()));
    TrialJvm.print(Metric.P50_MICROS, latencies.getValueAtPercentile(50) / 1e3);
    TrialJvm.print(Metric.P70_MICROS, latencies.getValueAtPercentile(70) / 1e3);
    TrialJvm.print(Metric.P99_MICROS, latencies.getValueAtPercentile(99) / 1e3);
    TrialJvm.print(Metric.P999_MICROS, latencies.getValueAtPercentile(99.9) / 1e3);
    Jvm.residentMib().ifPresent(mib -> TrialJvm.print(Metric.RESIDENT_MIB, mib));
    double heap = Jvm.liveHeapMib();
    TrialJvm.print(Metric.LIVE_HEAP_MIB, heap);
    TrialJvm.print(Metric.HEAP_GROWTH_MIB, heap - warmHeap);
  }
}
