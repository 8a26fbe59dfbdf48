package io.defcon.benchmarks.report;

import io.defcon.benchmarks.micro.MicroSuite;
import io.defcon.benchmarks.trial.ContestantKind;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.trial.TrialGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that one run measured. It is also the layout of the JSON file.
 *
 * @param format the version of that layout
 * @param machine the processor, JDK and options, as a sentence
 * @param heats the figures of the JVMs that took turns with each other, in the order run
 * @param probes the figures that are not of trading, for each JVM that took them
 * @param micro the JMH figures
 */
public record Results(
    int format,
    String machine,
    List<List<TrialGroup.Outcome>> heats,
    List<Map<Metric, Double>> probes,
    List<MicroSuite.Score> micro) {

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
    return new Results(2, machine, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  /** One figure, over the JVMs that ran a case. */
  RepeatedFigure spread(ContestantKind entrant, boolean full, int traders, Metric metric) {
    return RepeatedFigure.of(
        heats.stream()
            .flatMap(heat -> among(heat, Set.of(entrant), full, traders))
            .mapToDouble(outcome -> outcome.get(metric)));
  }

  double median(ContestantKind entrant, boolean full, int traders, Metric metric) {
    return spread(entrant, full, traders, metric).median();
  }

  /**
   * A case's rate over that of the fastest of some others, window by window, in each heat that had
   * both.
   */
  RepeatedFigure rateOver(
      ContestantKind entrant,
      boolean full,
      int traders,
      Set<ContestantKind> others,
      int theirTraders) {
    return RepeatedFigure.of(
        heats.stream()
            .flatMapToDouble(
                heat ->
                    among(heat, Set.of(entrant), full, traders)
                        .mapToDouble(
                            own ->
                                among(heat, others, false, theirTraders)
                                    .mapToDouble(other -> ratio(own.rates(), other.rates()))
                                    .min()
                                    .orElse(Double.NaN))));
  }

  private static double ratio(List<Double> own, List<Double> other) {
    return RepeatedFigure.of(
            IntStream.range(0, own.size()).mapToDouble(i -> own.get(i) / other.get(i)))
        .median();
  }

  /** DEFCON's latency over the least of some others', in each heat that had both. */
  RepeatedFigure latencyOver(Set<ContestantKind> others, int traders, Metric metric) {
    return RepeatedFigure.of(
        heats.stream()
            .mapToDouble(
                heat ->
                    least(heat, Set.of(ContestantKind.DEFCON), traders, metric)
                        / least(heat, others, traders, metric)));
  }

  private static double least(
      List<TrialGroup.Outcome> heat, Set<ContestantKind> entrants, int traders, Metric metric) {
    return among(heat, entrants, false, traders)
        .mapToDouble(outcome -> outcome.get(metric))
        .min()
        .orElse(Double.NaN);
  }

  private static Stream<TrialGroup.Outcome> among(
      List<TrialGroup.Outcome> heat, Set<ContestantKind> entrants, boolean full, int traders) {
    return heat.stream()
        .filter(outcome -> entrants.contains(outcome.trial().entrant()))
        .filter(outcome -> outcome.trial().full() == full && outcome.trial().traders() == traders);
  }

  /** The numbers of traders that any of these ran with. */
  List<Integer> sizes(Set<ContestantKind> entrants, boolean full) {
    return heats.stream()
        .flatMap(List::stream)
        .map(TrialGroup.Outcome::trial)
        .filter(trial -> entrants.contains(trial.entrant()) && trial.full() == full)
        .map(Trial::traders)
        .distinct()
        .sorted()
        .toList();
  }

  RepeatedFigure probe(Metric metric) {
    return RepeatedFigure.of(
        probes.stream().mapToDouble(probe -> probe.getOrDefault(metric, Double.NaN)));
  }

  /** Over a JMH case's iterations. */
  RepeatedFigure nanos(String benchmark, String parameters) {
    return RepeatedFigure.of(
        micro.stream()
            .filter(
                score ->
                    score.benchmark().equals(benchmark) && score.parameters().equals(parameters))
            .flatMapToDouble(score -> score.iterations().stream().mapToDouble(nanos -> nanos)));
  }
}
