package io.defcon.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.Statistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that runs the benchmarks and prints their table. */
@Command(
    name = "benchmark",
    description =
        "Runs the core workload on DEFCON and on Guava's EventBus, and times the sandbox.")
public final class Benchmarks implements Callable<Integer> {
  @Option(names = "--quick", description = "A third as many JVMs for each case.")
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
  public Integer call() throws RunnerException, IOException {
    String jar = SampleJar.build(DefconContestant.unitJar().resolveSibling("sample")).toString();
    Collection<RunResult> rates = run(steady(CoreWorkloadBenchmark.class));
    List<RunResult> times = new ArrayList<>(run(steady(InstanceBenchmark.class).param("jar", jar)));
    times.addAll(
        run(
            new OptionsBuilder()
                .include(ColdLoadBenchmark.class.getName())
                .param("jar", jar)
                .forks(quick ? 5 : 15)));
    Map<Integer, Map<String, Statistics>> byTraders = new TreeMap<>();
    for (RunResult result : rates) {
      byTraders
          .computeIfAbsent(
              Integer.valueOf(result.getParams().getParam("traders")), traders -> new HashMap<>())
          .put(result.getParams().getParam("system"), result.getPrimaryResult().getStatistics());
    }
    print(byTraders);
    printTimes(times);
    return 0;
  }

  private ChainedOptionsBuilder steady(Class<?> benchmark) {
    return new OptionsBuilder()
        .include(benchmark.getName())
        .forks(quick ? 1 : 3)
        .warmupIterations(4)
        .warmupTime(TimeValue.seconds(1))
        .measurementIterations(5)
        .measurementTime(TimeValue.seconds(1));
  }

  private static Collection<RunResult> run(ChainedOptionsBuilder options) throws RunnerException {
    return new Runner(options.jvmArgsAppend("-Xms1g", "-Xmx1g").shouldFailOnError(true).build())
        .run();
  }

  private static void printTimes(List<RunResult> results) {
    System.out.printf(
        "%n| The sandbox | Median | Lowest | Highest | Unit |%n|---|---|---|---|---|%n");
    for (RunResult result : results) {
      Statistics time = result.getPrimaryResult().getStatistics();
      System.out.printf(
          Locale.ROOT,
          "| %s | %.2f | %.2f | %.2f | %s |%n",
          result
              .getParams()
              .getBenchmark()
              .substring(Benchmarks.class.getPackageName().length() + 1),
          time.getPercentile(50),
          time.getMin(),
          time.getMax(),
          result.getPrimaryResult().getScoreUnit());
    }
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
