package io.defcon.demo.market;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TickFilesTest {
  private static final Tick TICK =
      new Tick(
          Instant.parse("2013-10-08T13:30:00Z"), "BAC", new BigDecimal("13.80"), BigDecimal.ZERO);

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aLeanFileIsKnownByItsNameAndReadInNewYorkTime() throws IOException {
    assertThat(
            TickFiles.read(
                    List.of(file("20130108_xyz_Trade_Tick.csv", "34200001,138050,300,P,2000,0\n")))
                .ticks())
        .containsExactly(
            new Tick(
                Instant.parse("2013-01-08T14:30:00.001Z"),
                "XYZ",
                new BigDecimal("13.8050"),
                new BigDecimal(300)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,symbol,price\n2013-10-08T13:30:00Z,BAC,13.80",
        "\ufeffTime;Symbol;Price;Size\r\n\r\n2013-10-08 13:30:00;bac;13.80;\r\n;;;\r\n",
        "Prices for today\n\n\"price\"\t\"note\"\t\"symbol\"\t\"time\"\n 13.80 \t\"a\nb\"\tBAC\t2013-10-08T09:30-04:00",
        "time, symbol, price\n1381239000000, \"BAC\", 13.80,",
        "time,symbol,price\n1381239000.000,BAC,13.80"
      })
  void commonWaysOfSavingCsvGiveTheSameTick(String text) throws IOException {
    assertThat(TickFiles.read(List.of(file("t.csv", text))).ticks()).containsExactly(TICK);
  }

  @Test
  void utf16IsKnownByItsMark() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.csv"),
            "\ufefftime,symbol,price\n1381239000,BAC,13.80",
            StandardCharsets.UTF_16LE);
    assertThat(TickFiles.read(List.of(file)).ticks()).containsExactly(TICK);
  }

  @Test
  void ticksAreSortedByTimeAndEqualTimesKeepTheOrderOfFilesAndRows() throws IOException {
    Path b = file("b.csv", "time,symbol,price\n2020-01-02,B,3\n2020-01-01,B,1\n2020-01-01,B,2");
    Path a = file("a.csv", "time,symbol,price\n2020-01-01,A,4");
    TickFiles read = TickFiles.read(List.of(b, a));
    assertThat(read.ticks())
        .extracting(tick -> tick.symbol() + tick.price())
        .containsExactly("B1", "B2", "A4", "B3");
    assertThat(read.symbols()).containsExactly("B", "A");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2020-01-01,A,abc | price 'abc'", "2020-01-01,A | price is missing",
            "2020-01-01,A,0 | price '0'", "2020-01-01,A,-1 | price '-1'",
        "2020-01-01,A,1e99 | price '1e99'", "2020-01-01,A,NaN | price 'NaN'",
            "2020-01-01,A,1,234.5 | 4 columns", "2020-01-01,,1 | symbol is missing",
        "01/02/2020,A,1 | time '01/02/2020'", "2020-02-30,A,1 | time", "0001-01-01,A,1 | 1900",
            "2020-01-01,A\u001b[2J,1 | symbol 'A?[2J'"
      })
  void aBadRowIsReportedWithFileLineAndCause(String row, String cause) throws IOException {
    Path file = file("t.csv", "time,symbol,price\n2020-01-01,A,1\n" + row + "\n");
    assertThatThrownBy(() -> TickFiles.read(List.of(file)))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(file + ":3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void aFileThatCannotBeUsedAtAllSaysWhy() throws IOException {
    Map<Path, String> cases =
        Map.of(
            file("empty.csv", ""),
            "empty",
            file("header.csv", "time,symbol,price\n"),
            "no ticks",
            file("headless.csv", "2020-01-01,A,1\n"),
            "no header",
            file("late.csv", "2020-01-01,A,1\ntime,symbol,price\n2020-01-01,A,1\n"),
            "above the header",
            file("twice.csv", "time,symbol,price,price\n"),
            "two columns",
            file("endless.csv", "time,symbol,price\n\"" + "x".repeat(200_000)),
            ":2: the row is not CSV",
            file("20131399_a_Trade_Tick.csv", "1,1,1"),
            "not a date",
            file("20131008_a_Trade_Tick.csv", "1,1,1\n2,1"),
            ":2: the row is cut short",
            folder,
            "cannot be read");
    cases.forEach(
        (file, cause) ->
            assertThatThrownBy(() -> TickFiles.read(List.of(file)))
                .hasMessageStartingWith(file + ":")
                .hasMessageContaining(cause));
  }

  @Test
  void aSymbolMayHaveASlash() {
    assertThat(Pair.parse("eur/usd/GBP/USD", List.of("EUR/USD", "GBP/USD")))
        .isEqualTo(new Pair("EUR/USD", "GBP/USD"));
  }

  @Test
  void spellingsOfOneSymbolAreMergedAndAStrayOneIsShownFirst() throws IOException {
    String rows =
        Stream.of("n\u00e9", "Ne\u0301", "\uff2e\u00c9", "NE.")
            .map(symbol -> "1381239000," + symbol + ",1\n")
            .collect(Collectors.joining());
    assertThat(TickFiles.read(List.of(file("t.csv", "time,symbol,price\n" + rows))).describe())
        .isEqualTo("Ticks read: 1 of NE., 3 of N\u00c9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"946684800.5", "946684800500", "946684800500000", "946684800500000000"})
  void unixTimeIsKnownByItsLength(String time) {
    assertThat(Cells.time(time)).isEqualTo("2000-01-01T00:00:00.500Z");
  }
}
