package io.defcon.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TradingDemoTest extends DemoRuns {
  @Test
  void oneTraderOpensAndClosesAtTheExchangeAndItsProfitComesFromItsFills() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("day.csv"),
            """
        time,symbol,price
        2020-01-01T10:00:00Z,B,100
        2020-01-01T10:01:00Z,A,100
        2020-01-01T10:02:00Z,A,101
        2020-01-01T10:03:00Z,A,110
        2020-01-01T10:04:00Z,A,104
        """);
    JsonNode result =
        demo(
                "--ticks",
                file.toString(),
                "--pair",
                "a/b",
                "--traders",
                "1",
                "--window",
                "2",
                "--json")
            .json();

    // It sells A at 110 and buys it back at 104. Seed 1 gives it a size of 600: 545 shares of A.
    assertThat(
            Stream.of("ticks", "entries", "exits", "orders", "exchangeFills", "trades")
                .map(key -> result.get(key).asInt()))
        .containsExactly(5, 1, 1, 4, 4, 0);
    assertThat(result.at("/best/pnl").decimalValue())
        .isEqualByComparingTo(BigDecimal.valueOf(545 * 6));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "--workers 1",
        "--workers 3",
        "--isolation trusted",
        "--isolation process",
        "--isolation process --workers 2",
        "--nodes 3"
      })
  void allNineStepsHappenTheBooksBalanceAndTheRogueGetsOnlyWhatIsPublic(String mode)
      throws IOException {
    String ticks = mode.contains("process") ? shortMarket(1_500) : market();
    List<String> arguments =
        new ArrayList<>(List.of("--ticks", ticks, "--traders", "30", "--window", "50", "--json"));
    arguments.addAll(mode.isEmpty() ? List.of() : List.of(mode.split(" ")));
    JsonNode result = demo(arguments.toArray(new String[0])).json();

    assertThat(
            List.of(
                "/entries",
                "/exits",
                "/trades",
                "/exchangeFills",
                "/cancels",
                "/warnings",
                "/republishedTicks",
                "/rogue/forgeries"))
        .allSatisfy(key -> assertThat(result.at(key).asLong()).as(key).isPositive());
    assertThat(
            List.of(
                "/shareImbalance",
                "/cashImbalance",
                "/selfCrosses",
                "/rogue/orders",
                "/rogue/names",
                "/rogue/signals",
                "/rogue/instances",
                "/rogue/unaccounted",
                "/rogue/forgeriesAccepted"))
        .allSatisfy(key -> assertThat(result.at(key).asText()).as(key).isEqualTo("0"));
    assertThat(result.at("/rogue/trades")).isEqualTo(result.get("trades"));
  }

  @Test
  void aReplayGivesTheSameResultEveryTimeAndAtEveryLevel() throws IOException {
    JsonNode first = replay("woven");
    for (String level : List.of("woven", "trusted", "process")) {
      assertThat(replay(level)).as(level).isEqualTo(first);
    }
  }

  /** Child JVMs are slow. */
  private String shortMarket(int rows) throws IOException {
    Path file = Path.of(market());
    return Files.write(file, Files.readAllLines(file).subList(0, rows)).toString();
  }

  private JsonNode replay(String level) throws IOException {
    return demo(
            "--ticks",
            shortMarket(1_500),
            "--traders",
            "10",
            "--window",
            "50",
            "--isolation",
            level,
            "--json")
        .json()
        .without("timing");
  }

  @Test
  void theSyntheticMarketRunsThreadedWithProgressAndASummary() {
    Outcome outcome = demo("--pair", "X/Y", "--traders", "4");
    assertThat(outcome.exitCode()).isZero();
    assertThat(outcome.err()).contains("6,000 of 6,000 ticks");
    assertThat(outcome.out())
        .contains(
            "threaded",
            "Tick to trade   p50",
            "Best P&L",
            "0 orders, 0 names, 0 signals",
            "all hold");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--traders 0 | --traders must",
        "--traders x | --help",
        "--window 1 | --window must",
        "--entry NaN | --entry must",
        "--exit 3 | below --entry",
        "--workers 0 | --workers must",
        "--pair A | two different",
        "--pair A/a | two different",
        "--nodes 0 | --nodes must",
        "--kafka 127.0.0.1:1 | add --nodes",
        "--nodes 2 --report x.html | --report",
        "--nonsense | --help",
        "ticks a.csv --zone Mars | --zone Mars",
        "--ticks absent.csv | absent.csv: there is no such file"
      })
  void badInputGetsOneLineAndExitCode2(String arguments, String message) {
    Outcome outcome = demo(arguments.split(" "));
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err().lines()).singleElement().asString().contains(message);
  }

  @Test
  void aPairThatIsNotInTheFilesIsRefusedWithTheSymbolsThatAre() throws IOException {
    assertThat(demo("--ticks", market(), "--pair", "A/C").err())
        .containsPattern("the files have: \\[[AB], [AB]]");
  }

  @Test
  void ticksPrintsWhatWasReadInAFormThatReadsBackTheSame() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"), "02/01/2024 09:30;A,B;13,80;\n01/01/2024 09:30;c;1.000,5;7");
    Outcome first =
        demo(
            "ticks",
            file.toString(),
            "--columns",
            "time,symbol,price,size",
            "--date-order",
            "dmy",
            "--zone",
            "EST");
    assertThat(first.out())
        .isEqualTo(
            """
        time,symbol,price,size
        2024-01-01T09:30:00-05:00,C,1000.5,7
        2024-01-02T09:30:00-05:00,"A,B",13.8,
        """);
    assertThat(demo("ticks", Files.writeString(file, first.out()).toString()).out())
        .isEqualTo(first.out());
  }
}
