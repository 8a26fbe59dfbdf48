package io.defcon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.defcon.benchmarks.report.Report;
import io.defcon.benchmarks.report.Results;
import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.trial.Metric;
import io.defcon.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path folder;

  private static void add(Results results, Entrant entrant, double rate, double p70) {
    results
        .trials()
        .add(
            new Results.Outcome(
                new Trial(entrant, false, 200, 1),
                Map.of(Metric.TICKS_PER_SECOND, rate, Metric.P70_MICROS, p70)));
  }

  @Test
  void targetsAreJudgedOnMediansAgainstTheBestPeer() throws Exception {
    Results results = Results.begin(List.of());
    List.of(100.0, 600.0, 9_000.0).forEach(rate -> add(results, Entrant.DEFCON, rate, 8));
    add(results, Entrant.GUAVA, 100, 4);
    add(results, Entrant.VERTX, 200, 16);

    assertThat(Report.write(results, folder))
        .contains(
            "fastest bus, 200 traders | ≥ 2× | 3.00× | met",
            "p70 over the best bus's, 200 traders | ≤ 1× | 2.00× | **missed**",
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
