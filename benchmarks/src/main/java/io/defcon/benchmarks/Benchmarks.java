package io.defcon.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.Statistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that runs the benchmarks and prints their table. */
@Command(
    name = "benchmark",
    description = "Runs the core workload on DEFCON and on Guava's EventBus.")
public final class Benchmarks implements Callable<Integer> {
  @Option(names = "--quick", description = "One JVM for each case instead of three.")
  private boolean quick;

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  private Benchmarks() {}

  /** Runs the benchmarks and exits. */
  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmarks()).execute(arguments));
  }

  @Override
  public Integer call() throws RunnerException {
    Collection<RunResult> results =
        new Runner(
                new OptionsBuilder()
                    .include(CoreWorkloadBenchmark.class.getName())
                    .forks(quick ? 1 : 3)
                    .jvmArgsAppend("-Xms1g", "-Xmx1g")
                    .warmupIterations(4)
                    .warmupTime(TimeValue.seconds(1))
                    .measurementIterations(5)
                    .measurementTime(TimeValue.seconds(1))
                    .shouldFailOnError(true)
                    .build())
            .run();
    Map<Integer, Map<String, Statistics>> byTraders = new TreeMap<>();
    for (RunResult result : results) {
      byTraders
          .computeIfAbsent(
              Integer.valueOf(result.getParams().getParam("traders")), traders -> new HashMap<>())
          .put(result.getParams().getParam("system"), result.getPrimaryResult().getStatistics());
    }
    print(byTraders);
    return 0;
  }

  private static void print(Map<Integer, Map<String, Statistics>> byTraders) {
    System.out.printf(
        "%nTicks a second: median (lowest to highest). Counts checked. JDK %s, %d cores.%n%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors());
    System.out.println("| Traders | DEFCON | Guava EventBus | Ratio |");
    System.out.println("|---|---|---|---|");
    byTraders.forEach(
        (traders, rates) -> {
          Statistics defcon = requireNonNull(rates.get("defcon"));
          Statistics guava = requireNonNull(rates.get("guava"));
          System.out.printf(
              Locale.ROOT,
              "| %,d | %s | %s | %.2f |%n",
              traders,
              describe(defcon),
              describe(guava),
              defcon.getPercentile(50) / guava.getPercentile(50));
        });
  }

  private static String describe(Statistics rate) {
    return String.format(
        Locale.ROOT,
        "%,.0f (%,.0f to %,.0f)",
        rate.getPercentile(50),
        rate.getMin(),
        rate.getMax());
  }
}
