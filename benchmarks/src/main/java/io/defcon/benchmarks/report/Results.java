package io.defcon.benchmarks.report;

import io.defcon.benchmarks.micro.MicroSuite;
import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that one run measured. It is also the layout of the JSON file.
 *
 * @param format the version of that layout
 * @param machine the processor, JDK and options, as a sentence
 * @param trials each JVM's figures, in the order run
 * @param probes the figures that are not of trading
 * @param micro the JMH figures
 */
public record Results(
    int format,
    String machine,
    List<Outcome> trials,
    Map<Metric, Double> probes,
    List<MicroSuite.Score> micro) {
  /** One JVM's figures. */
  public record Outcome(Trial trial, Map<Metric, Double> metrics) {}

  /** Makes an empty one for this machine, to be filled. */
  public static Results begin(List<String> options) throws IOException {
    Path processors = Path.of("/proc/cpuinfo");
    String processor =
        (Files.isReadable(processors) ? Files.readAllLines(processors) : List.<String>of())
            .stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.replaceFirst(".*?: *", ""))
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    String machine =
        String.format(
            "%d cores of %s, %s, %s %s, %s",
            Runtime.getRuntime().availableProcessors(),
            processor,
            System.getProperty("os.name"),
            System.getProperty("java.vm.name"),
            Runtime.version(),
            options.isEmpty() ? "the default collector" : String.join(" ", options));
    return new Results(
        1, machine, new ArrayList<>(), new EnumMap<>(Metric.class), new ArrayList<>());
  }

  /** The median over the JVMs that ran a case, or NaN if none did. */
  public double median(Entrant entrant, boolean full, int traders, Metric metric) {
    double[] all =
        outcomes(Set.of(entrant), full)
            .filter(outcome -> outcome.trial.traders() == traders)
            .mapToDouble(outcome -> outcome.metrics.getOrDefault(metric, Double.NaN))
            .sorted()
            .toArray();
    return all.length == 0 ? Double.NaN : (all[all.length / 2] + all[(all.length - 1) / 2]) / 2;
  }

  /** The numbers of traders that any of these ran with. */
  List<Integer> sizes(Set<Entrant> entrants, boolean full) {
    return outcomes(entrants, full)
        .map(outcome -> outcome.trial.traders())
        .distinct()
        .sorted()
        .toList();
  }

  private Stream<Outcome> outcomes(Set<Entrant> entrants, boolean full) {
    return trials.stream()
        .filter(
            outcome -> entrants.contains(outcome.trial.entrant()) && outcome.trial.full() == full);
  }

  double probe(Metric metric) {
    return probes.getOrDefault(metric, Double.NaN);
  }

  double nanos(String benchmark, String parameters) {
    return micro.stream()
        .filter(
            score -> score.benchmark().equals(benchmark) && score.parameters().equals(parameters))
        .mapToDouble(MicroSuite.Score::nanos)
        .findFirst()
        .orElse(Double.NaN);
  }
}
