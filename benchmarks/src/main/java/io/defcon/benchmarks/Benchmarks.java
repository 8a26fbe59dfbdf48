package io.defcon.benchmarks;

import io.defcon.benchmarks.micro.MicroSuite;
import io.defcon.benchmarks.report.Results;
import io.defcon.benchmarks.report.ResultsPage;
import io.defcon.benchmarks.trial.ExportTrial;
import io.defcon.benchmarks.trial.NeighboursTrial;
import io.defcon.benchmarks.trial.Probe;
import io.defcon.benchmarks.trial.SoakTrial;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.trial.TrialGroup;
import io.defcon.benchmarks.web.WebTrial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that runs the benchmarks and writes their report. */
@Command(
    name = "bin/benchmark",
    description =
        "Measures DEFCON against event buses and against one JVM for each trader. Run nothing else meanwhile.")
public final class Benchmarks implements Callable<Integer> {
  @Option(names = "--quick", description = "Fewer and shorter cases, once each.")
  private boolean quick;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of headline, modes, jvms, levels, probes and micro.")
  private Set<Suite> parts = EnumSet.noneOf(Suite.class);

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where the JSON, the tables and the charts go. Default: ${DEFAULT-VALUE}")
  private Path folder = Path.of("target", "benchmark");

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      description = "An option for every measured JVM, such as --jvm=-XX:+UseParallelGC.")
  private List<String> options = new ArrayList<>();

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  private boolean help;

  private final long start = System.nanoTime();

  private Benchmarks() {}

  /** Runs the benchmarks and exits. */
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (problem, command, parsed) -> {
                  if (!(problem instanceof IOException)) {
                    throw problem;
                  }
                  command.getErr().println("bin/benchmark: " + problem);
                  return 1;
                })
            .execute(arguments));
  }

  /** The files are written after each part, so that a failure loses no earlier one. */
  @Override
  public Integer call() throws IOException, InterruptedException, RunnerException {
    Files.createDirectories(folder);
    Results results = Results.begin(options);
    String page = "";
    for (Suite part : parts.isEmpty() ? EnumSet.allOf(Suite.class) : parts) {
      for (TrialGroup group : part.groups(quick)) {
        Trial first = group.trials().get(0);
        progress(
            first.kind().title()
                + (group.trials().size() > 1 ? " and others" : "")
                + ", "
                + first.traders()
                + " traders");
        results.groups().add(group.run(options));
      }
      if (part == Suite.PROBES) {
        for (Probe probe : Probe.values()) {
          progress("Probe: " + probe);
          for (int repeat = 0; repeat < (quick ? 1 : Suite.REPEATS); repeat++) {
            results.probes().add(probe.fork(options));
          }
        }
      } else if (part == Suite.MICRO) {
        results.micro().addAll(MicroSuite.run(quick, options, this::progress));
      }
      page = ResultsPage.write(results, folder);
    }
    System.out.println(page);
    progress("The JSON, this page and the charts are in " + folder);
    return 0;
  }

  @Command(
      name = "soak",
      description = "Runs the full workload in a 256 MiB heap, and fails if anything grows.")
  int soak(
      @Option(names = "--quick", description = "400,000 orders, and not 20 million.") boolean brief)
      throws IOException, InterruptedException {
    return SoakTrial.fork(brief || quick ? 400_000 : 20_000_000, options);
  }

  @Command(
      name = "neighbours",
      description = "Runs 20 honest tenants beside each kind of bad one, in 2 minutes.")
  int neighbours(
      @Option(names = "--quick", description = "Two kinds, and only loss counts.") boolean brief)
      throws IOException, InterruptedException {
    return NeighboursTrial.fork(brief || quick, options);
  }

  @Command(
      name = "export",
      description = "Measures export between two nodes beside plain Kafka clients, in 3 minutes.")
  int export(@Option(names = "--quick", description = "Only checks that it runs.") boolean brief)
      throws IOException, InterruptedException {
    return ExportTrial.fork(brief || quick, options);
  }

  @Command(
      name = "gateway",
      description = "Measures the gateway beside a bare Jetty handler, in 5 minutes.")
  int gateway(@Option(names = "--quick", description = "Only checks that it runs.") boolean brief)
      throws IOException, InterruptedException {
    return WebTrial.fork(brief || quick, options);
  }

  private void progress(String what) {
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    System.err.printf("[%2d:%02d] %s%n", taken.toMinutes(), taken.toSecondsPart(), what);
  }
}
