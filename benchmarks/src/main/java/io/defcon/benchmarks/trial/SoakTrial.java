package io.defcon.benchmarks.trial;

import com.google.common.math.LongMath;
import io.defcon.benchmarks.runtime.DefconContestant;
import io.defcon.benchmarks.workload.ContestantKind;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.benchmarks.workload.TickSender;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Runs the full workload for a long time in a small heap, replacing traders as it goes, and fails
 * if anything grows or an order is not accounted for.
 */
public final class SoakTrial {
  private static final int TRADERS = 200;

  /** After each slice of the run, one of this many groups of traders is replaced. */
  private static final int GROUPS = 4;

  private static final int FEWEST_SLICES = 16;
  private static final long MOST_ORDERS_PER_SLICE = 100_000;
  private static final double HEAP_SLACK_MIB = 2;
  private static final double METASPACE_SLACK_MIB = 1;

  /** What is left after a full collection. */
  record Sample(long orders, double heapMib, double metaspaceMib, int threads) {
    static Sample take(long orders) {
      return new Sample(
          orders,
          Jvm.liveHeapMib(),
          Jvm.metaspaceMib(),
          ManagementFactory.getThreadMXBean().getThreadCount());
    }
  }

  private SoakTrial() {}

  /** Runs it in a new JVM, and returns that one's exit code. */
  public static int fork(long orders, List<String> options)
      throws IOException, InterruptedException {
    List<String> heap = List.of("-Xms256m", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
    return Jvm.run(heap, options, SoakTrial.class, orders);
  }

  /** Takes the least number of orders. */
  public static void main(String[] arguments) throws IOException {
    long orders = Long.parseLong(arguments[0]);
    long slices = Math.max(FEWEST_SLICES, orders / MOST_ORDERS_PER_SLICE);
    long cyclesPerSlice = LongMath.divide(orders, slices * TRADERS, RoundingMode.CEILING);
    List<Sample> samples = new ArrayList<>();
    Workload workload = new Workload(TRADERS);
    TradeCounter counter = new TradeCounter();
    System.out.println("| Orders | Live heap MiB | Metaspace MiB | Threads |\n|--:|--:|--:|--:|");
    try (DefconContestant contestant =
        new DefconContestant(workload, counter, ContestantKind.DEFCON, true)) {
      TickSender sender = new TickSender(workload, contestant, counter);
      for (long slice = 1; slice <= slices; slice++) {
        int first = (int) (slice % GROUPS) * TRADERS / GROUPS;
        contestant.redeploy(first, first + TRADERS / GROUPS);
        sender.send(cyclesPerSlice);
        Sample sample = Sample.take(contestant.counts().orders());
        samples.add(sample);
        if ((slices - slice) % (slices / 8) == 0) {
          System.out.printf(
              Locale.ROOT,
              "| %,d | %.1f | %.1f | %d |%n",
              sample.orders,
              sample.heapMib,
              sample.metaspaceMib,
              sample.threads);
        }
      }
      List<String> faults = new ArrayList<>(growth(samples));
      if (contestant.liveInstances() > 0) {
        faults.add(contestant.liveInstances() + " instances never ended");
      }
      if (!faults.isEmpty()) {
        throw new IllegalStateException("The soak failed: " + String.join("; ", faults) + ".");
      }
      System.out.printf(
          Locale.ROOT,
          "%nNothing grew. Every order had its clerk and its trade: %,d trades, and %,d traders replaced.%n",
          counter.trades(),
          slices * TRADERS / GROUPS);
    }
  }

  /**
   * What is higher in the last quarter of the run than in the second. The first is for warming up.
   */
  static List<String> growth(List<Sample> samples) {
    return Stream.of(
            growth("the live heap", samples, Sample::heapMib, HEAP_SLACK_MIB),
            growth("metaspace", samples, Sample::metaspaceMib, METASPACE_SLACK_MIB),
            growth("the number of threads", samples, Sample::threads, 0))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> growth(
      String what, List<Sample> samples, ToDoubleFunction<Sample> measure, double slack) {
    int quarter = samples.size() / 4;
    double early =
        samples.subList(quarter, 2 * quarter).stream().mapToDouble(measure).max().orElseThrow();
    double late =
        samples.subList(3 * quarter, samples.size()).stream()
            .mapToDouble(measure)
            .min()
            .orElseThrow();
    return late > early + slack
        ? Optional.of(String.format(Locale.ROOT, "%s grew from %.1f to %.1f", what, early, late))
        : Optional.empty();
  }
}
