package io.defcon.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import io.defcon.benchmarks.runtime.UnitsJar;
import io.defcon.benchmarks.workload.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the JMH benchmarks. */
public final class MicroSuite {
  /**
   * One case's result.
   *
   * @param benchmark the class, without its suffix, and the method
   * @param parameters their values, between spaces
   * @param nanos the median time of an operation
   * @param bytes what an operation allocates, on all threads
   * @param iterations the time of an operation in each iteration
   */
  public record Score(
      String benchmark, String parameters, double nanos, double bytes, List<Double> iterations) {}

  private final boolean quick;
  private final List<String> options;
  private final List<Score> scores = new ArrayList<>();

  private MicroSuite(boolean quick, List<String> options) {
    this.quick = quick;
    this.options = options;
  }

  /** A quick run leaves the interceptors and some sizes out, and measures the rest briefly. */
  public static List<Score> run(boolean quick, List<String> options, Consumer<String> progress)
      throws IOException, RunnerException {
    MicroSuite suite = new MicroSuite(quick, options);
    String jar = SampleJar.build(UnitsJar.path().resolveSibling("sample")).toString();
    progress.accept("JMH: loading and starting");
    suite.run(
        new OptionsBuilder()
            .include(ColdLoadBenchmark.class.getName())
            .param("jar", jar)
            .forks(quick ? 3 : 9));
    suite.run(suite.steady(InstanceBenchmark.class, 400).param("jar", jar));
    suite.run(suite.steady(ContextBenchmark.class, 500));
    suite.run(suite.steady(ThreadBenchmark.class, 200));
    progress.accept("JMH: labels, calls and matching");
    ChainedOptionsBuilder labels = suite.steady(LabelBenchmark.class, 100);
    ChainedOptionsBuilder calls = suite.steady(UnitCallBenchmark.class, 200);
    suite.run(quick ? labels.param("tags", "1", "10000") : labels);
    suite.run(
        quick
            ? calls.param("call", "createTag", "changeLabel 10000", "freeze 1000", "deepCopy 1000")
            : calls);
    suite.run(suite.steady(PublishBenchmark.class, 500));
    suite.run(suite.steady(MatchBenchmark.class, 400));
    if (!quick) {
      progress.accept("JMH: tick to trade, and the interceptors");
      suite.run(suite.steady(TickToTradeBenchmark.class, 1_000));
      suite.run(suite.steady(InterceptorBenchmark.class, 150));
    }
    return suite.scores;
  }

  private ChainedOptionsBuilder steady(Class<?> benchmark, int millis) {
    TimeValue iteration = TimeValue.milliseconds(millis);
    return new OptionsBuilder()
        .include(benchmark.getName())
        .mode(Mode.AverageTime)
        .forks(1)
        .warmupIterations(quick ? 2 : 5)
        .warmupTime(iteration)
        .measurementIterations(quick ? 3 : 5)
        .measurementTime(iteration);
  }

  private void run(ChainedOptionsBuilder builder) throws RunnerException {
    builder
        // A small young generation, so that a short run is not spent on touching new pages.
        .jvmArgs(
            Stream.concat(Stream.of("-Xms2g", "-Xmx2g", "-Xmn64m", Jvm.OPENS), options.stream())
                .toArray(String[]::new))
        .timeUnit(TimeUnit.NANOSECONDS)
        .addProfiler(GCProfiler.class)
        .verbosity(org.openjdk.jmh.runner.options.VerboseMode.SILENT)
        .shouldFailOnError(true);
    for (RunResult result : new Runner(builder.build()).run()) {
      org.openjdk.jmh.infra.BenchmarkParams run = result.getParams();
      scores.add(
          new Score(
              run.getBenchmark()
                  .substring(getClass().getPackageName().length() + 1)
                  .replace("Benchmark", ""),
              run.getParamsKeys().stream()
                  .filter(key -> !key.equals("jar"))
                  .map(run::getParam)
                  .collect(Collectors.joining(" ")),
              result.getPrimaryResult().getStatistics().getPercentile(50),
              requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                  .getStatistics()
                  .getPercentile(50),
              result.getBenchmarkResults().stream()
                  .flatMap(fork -> fork.getIterationResults().stream())
                  .map(iteration -> iteration.getPrimaryResult().getScore())
                  .toList()));
    }
  }
}
