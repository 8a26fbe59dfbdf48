package io.defcon.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ReportTest extends DemoRuns {
  @Test
  void recordingChangesNoResult() throws IOException {
    String page = folder.resolve("out.html").toString();
    JsonNode plain =
        demo("--ticks", market(), "--traders", "6", "--window", "50", "--json")
            .json()
            .without("timing");

    assertThat(
            (JsonNode)
                demo(
                        "--ticks",
                        market(),
                        "--traders",
                        "6",
                        "--window",
                        "50",
                        "--json",
                        "--report",
                        page)
                    .json()
                    .without("timing"))
        .isEqualTo(plain);
    assertThat(Path.of(page))
        .content(UTF_8)
        .contains("The trade in the pool")
        .doesNotContain("NaN");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "0.0000000001, 0.0000000001", "1000000000000, 3"})
  void aDayWithNothingToShowStillGetsAPage(String first, String second) throws IOException {
    Path ticks =
        Files.writeString(
            folder.resolve("t.csv"),
            "time,symbol,price\n2020-01-01,A," + first + "\n2020-01-01,B," + second);
    Path page = folder.resolve("out.html");

    assertThat(
            demo("--ticks", ticks.toString(), "--report", page.toString(), "--traders", "2")
                .exitCode())
        .isZero();
    assertThat(page)
        .content(UTF_8)
        .contains("No order was filled", "No signal led")
        .doesNotContain("NaN", "Infinity");
  }

  @Test
  void withoutATradeInThePoolItShowsAFillAtTheExchange() throws IOException {
    Path page = folder.resolve("out.html");
    demo("--ticks", market(), "--traders", "1", "--window", "50", "--report", page.toString());

    assertThat(page).content(UTF_8).contains("The fill at the exchange");
  }

  @Test
  void aBadPlaceIsRefusedBeforeTheRunAndNothingIsLost() throws IOException {
    String ticks = market();
    long size = Files.size(Path.of(ticks));

    assertThat(demo("--ticks", ticks, "--report", ticks).err().lines())
        .singleElement()
        .asString()
        .contains("one of the inputs");
    assertThat(demo("--report", folder.toString()).err()).contains("not a file");
    assertThat(demo("--report", folder.resolve("no/out.html").toString()).err())
        .contains("no folder");
    assertThat(Path.of(ticks)).hasSize(size);
  }

  @Test
  void aFailedRunLeavesTheLastReport() throws IOException {
    Path page = Files.writeString(folder.resolve("out.html"), "old");

    assertThat(demo("--ticks", "absent.csv", "--report", page.toString()).exitCode()).isEqualTo(2);
    assertThat(page).hasContent("old");
  }
}
