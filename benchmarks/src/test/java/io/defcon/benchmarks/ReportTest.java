package io.defcon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.defcon.benchmarks.report.Results;
import io.defcon.benchmarks.report.ResultsPage;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.trial.TrialGroup;
import io.defcon.benchmarks.workload.ContestantKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;

  private static TrialGroup.Outcome outcome(ContestantKind kind, double rate, double p70) {
    return new TrialGroup.Outcome(
        new Trial(kind, false, 200),
        Map.of(Metric.TICKS_PER_SECOND, rate, Metric.P70_MICROS, p70),
        List.of(rate, 2 * rate, rate / 2));
  }

  /** A group for each of DEFCON's rates. The fastest bus makes 200, and trusted units 250. */
  private static Results runOf(double... rates) throws IOException {
    Results results = Results.begin(List.of());
    for (double rate : rates) {
      results
          .groups()
          .add(
              List.of(
                  outcome(ContestantKind.DEFCON, rate, 12),
                  outcome(ContestantKind.LABELS_FREEZE, 250, 12),
                  outcome(ContestantKind.GUAVA, 100, 4),
                  outcome(ContestantKind.VERTX, 200, 16)));
    }
    return results;
  }

  @Test
  void aTargetIsInconclusiveUnlessEveryRepeatAgrees() throws IOException {
    assertThat(ResultsPage.write(runOf(280, 600, 900), folder))
        .contains("200 traders | ≥ 1.5× | 3.00× | 1.40 to 4.50 | inconclusive");
    assertThat(ResultsPage.write(runOf(600), folder))
        .contains("200 traders | ≥ 1.5× | 3.00× |  | one run only");
  }

  @Test
  void aNegativeCostIsNoise() throws IOException {
    assertThat(ResultsPage.write(runOf(500, 500), folder))
        .contains("isolation, 200 traders | ≤ 10% | -50.0% | -50.0 to -50.0 | noise");
    assertThat(ResultsPage.write(runOf(240, 240), folder))
        .contains("isolation, 200 traders | ≤ 10% | 4.17% | 4.17 to 4.17 | met");
  }

  @Test
  void targetsAreJudgedAgainstTheBestPeer() throws Exception {
    Results results = runOf(400, 600, 9_000);

    assertThat(ResultsPage.write(results, folder))
        .contains(
            "fastest bus, 200 traders | ≥ 1.5× | 3.00× | 2.00 to 45.0 | met",
            "p70 over Guava's, 200 traders | ≤ 2× | 3.00× | 3.00 to 3.00 | **missed**",
            Runtime.version().toString())
        .doesNotContain("2,000 traders", "NaN");
    assertThat(new ObjectMapper().readValue(folder.resolve("results.json").toFile(), Results.class))
        .isEqualTo(results);
    org.w3c.dom.Document chart =
        javax.xml.parsers.DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("peers-ticks-per-second.svg").toFile());
    assertThat(chart.getElementsByTagName("polyline").getLength()).isEqualTo(3);
  }
}
