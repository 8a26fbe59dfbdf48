package io.defcon.benchmarks.trial;

import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.Feed;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.benchmarks.workload.Tape;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * One contestant on one workload, in a JVM of its own.
 *
 * @param entrant who runs
 * @param full whether it is the full workload, and not the core one
 * @param traders how many
 * @param seconds the length of each measured phase: flat out, and paced
 */
public record Trial(Entrant entrant, boolean full, int traders, int seconds) {
  /** The rate at which latency is measured. */
  public static final int TICKS_PER_SECOND = 10_000;

  /** So few get the small heap, which lets resident memory be compared. */
  public static final int LEVEL_TRADERS = 100;

  private static final int WINDOWS = 5;
  private static final int CYCLES_PER_SECOND = TICKS_PER_SECOND / Workload.CYCLE;

  /** Takes the four components, and prints a line for each metric. */
  public static void main(String[] arguments) throws IOException {
    new Trial(
            Entrant.valueOf(arguments[0]),
            Boolean.parseBoolean(arguments[1]),
            Integer.parseInt(arguments[2]),
            Integer.parseInt(arguments[3]))
        .measure()
        .forEach(Forks::print);
  }

  /**
   * Runs it in a new JVM. The few traders that are compared with several JVMs get a heap to match.
   */
  public Map<Metric, Double> fork(List<String> options) throws IOException, InterruptedException {
    List<String> heap = traders < Workload.SYMBOLS ? List.of("-Xms64m", "-Xmx64m") : Jvm.LARGE_HEAP;
    return Forks.run(
        Stream.concat(heap.stream(), options.stream()).toList(),
        Trial.class,
        entrant,
        full,
        traders,
        seconds);
  }

  private Map<Metric, Double> measure() throws IOException {
    Map<Metric, Double> results = new EnumMap<>(Metric.class);
    Workload workload = new Workload(traders);
    Tape tape = new Tape();
    Duration window = Duration.ofSeconds(seconds).dividedBy(WINDOWS);
    long start = System.nanoTime();
    try (Contestant contestant = entrant.start(workload, tape, full)) {
      results.put(Metric.START_UP_MILLIS, (System.nanoTime() - start) / 1e6);
      Feed feed = new Feed(workload, contestant, tape);
      Jvm.warmUp(
          () -> {
            feed.paced(
                10 * TICKS_PER_SECOND, 2); // So that the code is compiled once, for both phases.
            feed.flatOut(window);
          },
          Duration.ofSeconds(seconds),
          Duration.ofSeconds(2 + (full ? 4L : 2L) * seconds));
      double warmHeap = Jvm.liveHeapMib();
      feed.flatOut(window);
      double[] rates =
          IntStream.range(0, WINDOWS).mapToDouble(i -> feed.flatOut(window)).sorted().toArray();
      results.put(Metric.TICKS_PER_SECOND, rates[WINDOWS / 2]);
      feed.paced(TICKS_PER_SECOND, CYCLES_PER_SECOND / 2);
      Histogram latencies = feed.paced(TICKS_PER_SECOND, seconds * CYCLES_PER_SECOND);
      Map.of(
              Metric.P50_MICROS,
              50.0,
              Metric.P70_MICROS,
              70.0,
              Metric.P99_MICROS,
              99.0,
              Metric.P999_MICROS,
              99.9)
          .forEach(
              (metric, percent) ->
                  results.put(metric, latencies.getValueAtPercentile(percent) / 1e3));
      Jvm.residentMib().ifPresent(mib -> results.put(Metric.RESIDENT_MIB, mib));
      double heap = Jvm.liveHeapMib();
      results.put(Metric.LIVE_HEAP_MIB, heap);
      results.put(Metric.HEAP_GROWTH_MIB, heap - warmHeap);
    }
    return results;
  }
}
