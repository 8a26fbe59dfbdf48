package io.defcon.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.workload.ContestantKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a run as {@code results.json}, {@code results.md} and charts. */
public final class ResultsPage {
  private final Results results;
  private final Path folder;
  private final StringBuilder page = new StringBuilder();

  private ResultsPage(Results results, Path folder) {
    this.results = results;
    this.folder = folder;
  }

  /** Writes the files, and returns the page's text without its pictures. */
  public static String write(Results results, Path folder) throws IOException {
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(folder.resolve("results.json").toFile(), results);
    ResultsPage report = new ResultsPage(results, folder);
    report.page.append(
        "# Benchmark results\n\nMade by `bin/benchmark` on "
            + results.machine()
            + ". Each figure is a median, and every count was checked.\n");
    report.page.append("\n## Targets\n\n" + Targets.table(results));
    Set<ContestantKind> peers = EnumSet.range(ContestantKind.GUAVA, ContestantKind.DISRUPTOR);
    peers.addAll(Set.of(ContestantKind.MANY_JARS, ContestantKind.VARIED));
    report.section(
        "peers", "Against event buses without security", peers, false, Metric.LIVE_HEAP_MIB);
    report.section(
        "core",
        "The four modes, core workload (the paper's Figures 5 to 7)",
        EnumSet.range(ContestantKind.NO_SECURITY, ContestantKind.LABELS_CLONE),
        false,
        Metric.LIVE_HEAP_MIB);
    report.section(
        "full", "The four modes, full workload", ContestantKind.MODES, true, Metric.LIVE_HEAP_MIB);
    report.section(
        "jvms",
        "Against one JVM for each trader (Figures 8 and 9)",
        ContestantKind.MULTI_JVM,
        false,
        Metric.RESIDENT_MIB);
    report.levels();
    report.micro();
    Files.writeString(folder.resolve("results.md"), report.page);
    return report.page.toString().replaceAll("(?m)^!\\[.*\n\n?", "");
  }

  /** DEFCON stands first in each, at the sizes that the others ran with. */
  private void section(
      String name, String title, Set<ContestantKind> others, boolean full, Metric memory)
      throws IOException {
    List<Integer> sizes =
        results.sizes(others, full).stream().filter(size -> size != Trial.LEVEL_TRADERS).toList();
    if (sizes.isEmpty()) {
      return;
    }
    Set<ContestantKind> kinds = EnumSet.of(ContestantKind.DEFCON);
    kinds.addAll(others);
    page.append("\n## " + title + "\n\n");
    for (Metric metric : List.of(Metric.TICKS_PER_SECOND, Metric.P70_MICROS, memory)) {
      Map<String, List<Double>> series = new LinkedHashMap<>();
      kinds.forEach(
          kind ->
              series.put(
                  kind.title(),
                  sizes.stream().map(size -> results.median(kind, full, size, metric)).toList()));
      series.values().removeIf(values -> values.stream().noneMatch(value -> value > 0));
      if (!series.isEmpty()) {
        String file =
            name + "-" + metric.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".svg";
        Files.writeString(folder.resolve(file), Chart.draw(metric.title, sizes, series));
        page.append("![" + metric.title + "](" + file + ")\n\n");
      }
    }
    Set<Metric> shown = EnumSet.range(Metric.TICKS_PER_SECOND, Metric.P999_MICROS);
    shown.add(memory);
    heading(shown, "Traders", "Contestant");
    for (int size : sizes) {
      for (ContestantKind kind : kinds) {
        if (Double.isFinite(results.median(kind, full, size, Metric.TICKS_PER_SECOND))) {
          figures(
              shown,
              new Trial(kind, full, size),
              String.format(Locale.ROOT, "%,d", size),
              kind.title());
        }
      }
    }
  }

  private void levels() {
    if (results.sizes(Set.of(ContestantKind.PROCESS), false).isEmpty()) {
      return;
    }
    Set<Metric> shown =
        EnumSet.of(
            Metric.TICKS_PER_SECOND,
            Metric.P70_MICROS,
            Metric.P99_MICROS,
            Metric.RESIDENT_MIB,
            Metric.START_UP_MILLIS);
    page.append("\n## The three levels, " + Trial.LEVEL_TRADERS + " traders\n\n");
    heading(shown, "Level");
    for (ContestantKind level : ContestantKind.LEVELS) {
      figures(shown, new Trial(level, false, Trial.LEVEL_TRADERS), level.title());
    }
  }

  private void heading(Set<Metric> shown, String... first) {
    page.append(row(Stream.concat(Stream.of(first), shown.stream().map(metric -> metric.title))));
    page.append("|" + "---|".repeat(first.length) + "--:|".repeat(shown.size()) + "\n");
  }

  private void figures(Set<Metric> shown, Trial of, String... first) {
    Stream<String> medians =
        shown.stream()
            .map(each -> number(results.median(of.kind(), of.full(), of.traders(), each)));
    page.append(row(Stream.concat(Stream.of(first), medians)));
  }

  private void micro() {
    if (!results.micro().isEmpty()) {
      page.append("\n## JMH\n\n| Benchmark | Case | ns | Bytes allocated |\n|---|---|--:|--:|\n");
      results
          .micro()
          .forEach(
              score ->
                  page.append(
                      row(
                          Stream.of(
                              score.benchmark(),
                              score.parameters(),
                              number(score.nanos()),
                              number((double) Math.round(score.bytes()))
                                  .replaceFirst("\\.0+$", "")))));
    }
  }

  static String row(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  /** To three digits, which is more than the noise allows. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return "";
    }
    double size = Math.abs(value);
    return String.format(
        Locale.ROOT,
        size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : size >= 0.01 ? "%.2f" : "%.4f",
        new BigDecimal(value).round(new MathContext(3)));
  }
}
