package io.defcon.benchmarks.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.defcon.benchmarks.micro.MicroSuite;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.trial.TrialGroup;
import io.defcon.benchmarks.workload.ContestantKind;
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
 * @param groups the figures of the JVMs that took turns with each other, in the order run
 * @param probes the figures that are not of trading, for each JVM that took them
 * @param micro the JMH figures
 */
public record Results(
    int format,
    String machine,
    @JsonProperty("heats") List<List<TrialGroup.Outcome>> groups,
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
  RepeatedFigure figure(ContestantKind kind, boolean full, int traders, Metric metric) {
    return RepeatedFigure.of(
        groups.stream()
            .flatMap(group -> among(group, Set.of(kind), full, traders))
            .mapToDouble(outcome -> outcome.get(metric)));
  }

  double median(ContestantKind kind, boolean full, int traders, Metric metric) {
    return figure(kind, full, traders, metric).median();
  }

  /**
   * A case's rate over that of the fastest of some others, window by window, in each group that had
   * both.
   */
  RepeatedFigure rateOver(
      ContestantKind kind,
      boolean full,
      int traders,
      Set<ContestantKind> others,
      int theirTraders) {
    return RepeatedFigure.of(
        groups.stream()
            .flatMapToDouble(
                group ->
                    among(group, Set.of(kind), full, traders)
                        .mapToDouble(
                            own ->
                                among(group, others, false, theirTraders)
                                    .mapToDouble(other -> ratio(own.rates(), other.rates()))
                                    .min()
                                    .orElse(Double.NaN))));
  }

  private static double ratio(List<Double> own, List<Double> other) {
    return RepeatedFigure.of(
            IntStream.range(0, own.size()).mapToDouble(i -> own.get(i) / other.get(i)))
        .median();
  }

  /** DEFCON's latency over the least of some others', in each group that had both. */
  RepeatedFigure latencyOver(Set<ContestantKind> others, int traders, Metric metric) {
    return RepeatedFigure.of(
        groups.stream()
            .mapToDouble(
                group ->
                    least(group, Set.of(ContestantKind.DEFCON), traders, metric)
                        / least(group, others, traders, metric)));
  }

  private static double least(
      List<TrialGroup.Outcome> group, Set<ContestantKind> kinds, int traders, Metric metric) {
    return among(group, kinds, false, traders)
        .mapToDouble(outcome -> outcome.get(metric))
        .min()
        .orElse(Double.NaN);
  }

  private static Stream<TrialGroup.Outcome> among(
      List<TrialGroup.Outcome> group, Set<ContestantKind> kinds, boolean full, int traders) {
    return group.stream()
        .filter(outcome -> kinds.contains(outcome.trial().kind()))
        .filter(outcome -> outcome.trial().full() == full && outcome.trial().traders() == traders);
  }

  /** The numbers of traders that any of these ran with. */
  List<Integer> sizes(Set<ContestantKind> kinds, boolean full) {
    return groups.stream()
        .flatMap(List::stream)
        .map(TrialGroup.Outcome::trial)
        .filter(trial -> kinds.contains(trial.kind()) && trial.full() == full)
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
