package io.defcon.demo.ticks.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.demo.ticks.FileHints;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest extends FilesTest {
  private String time(String header, String cells) throws IOException {
    return read(header + ";price\n" + cells + ";1").get(0).split(" ")[0];
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      time             | 2024-01-15T09:30:00.120Z                 | 2024-01-15T09:30:00.12Z
      time             | 2024-01-15 09:30+0530                    | 2024-01-15T09:30:00+05:30
      time             | 2024/1/15 9:30:00,5 -04                  | 2024-01-15T09:30:00.5-04:00
      time             | 15.01.2024 09:30:00.000 GMT+0200         | 2024-01-15T09:30:00+02:00
      time             | 2024-07-15 09:30:00 America/New_York     | 2024-07-15T09:30:00-04:00
      time             | 2024-07-15T09:30+02:00[Europe/Paris]     | 2024-07-15T09:30:00+02:00
      time             | 1/15/2024 12:05:00 AM EST                | 2024-01-15T00:05:00-05:00
      time             | Mon, 15 Jan 2024 9:30 pm                 | 2024-01-15T21:30:00
      time             | January 15th, 2024                       | 2024-01-15
      time             | 15-Jan-99                                | 1999-01-15
      time             | 01.02.2024                               | 2024-02-01
      time             | 20240115 093000123                       | 2024-01-15T09:30:00.123
      time             | 202401150930                             | 2024-01-15T09:30:00
      time             | 20240115-24:00:00                        | 2024-01-16T00:00:00
      time             | 946684800.5                              | 2000-01-01T00:00:00.5Z
      time             | 946684800500                             | 2000-01-01T00:00:00.5Z
      time             | 1705311000000001                         | 2024-01-15T09:30:00.000001Z
      time             | 1705311000000000001                      | 2024-01-15T09:30:00.000000001Z
      date             | 45306.5                                  | 2024-01-15T12:00:00
      Gmt time         | 2024-01-15 09:30                         | 2024-01-15T09:30:00Z
      Time (Asia/Tokyo)| 2024-01-15 09:30                         | 2024-01-15T09:30:00+09:00
      time;date        | 09:30;2024.01.15                         | 2024-01-15T09:30:00
      date;time        | 20240115;93005                           | 2024-01-15T09:30:05
      date;time        | 20240115;930                             | 2024-01-15T09:30:00
      date;time        | 2024-01-15 00:00:00;09:30                | 2024-01-15T09:30:00
      date;time;tz     | 2024-01-15;09:30;UTC                     | 2024-01-15T09:30:00Z
      date;unix        | 2024-01-15;1705311000                    | 2024-01-15T09:30:00Z
      """)
  void aTimeKeepsAllThatItsFileSaysOfIt(String header, String cells, String expected)
      throws IOException {
    assertThat(time(header, cells)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      01/02/2024              | --date-order
      2024-02-30              | write it as
      2024-01-15 13:00 pm     | write it as
      2024-01-15 09:30 sharp  | write it as
      1.70531E+12             | write it as
      0001-01-01              | 1900
      2024-01-15 09:30 CST    | --zone
      45306                   | --columns
      """)
  void aTimeThatIsWrongOrInDoubtIsRefused(String cell, String cure) {
    assertThatThrownBy(() -> time("time", cell)).hasMessageContainingAll(":2: ", cure);
  }

  @Test
  void oneDateAnywhereInAFileSettlesTheOrderOfAll() throws IOException {
    String doubtful = "date,price\n" + "01/02/2024,1\n".repeat(1_000);
    assertThat(read(doubtful + "13/02/2024,1").get(0)).startsWith("2024-02-01");
    assertThat(read(doubtful + "02/13/2024,1").get(0)).startsWith("2024-01-02");
    assertThatThrownBy(() -> read(doubtful + "13/02/2024,1\n02/13/2024,1"))
        .hasMessageContaining("all one way");
    assertThatThrownBy(() -> read("date,price\n24/01/02,1\n24/01/03,1"))
        .hasMessageContaining("--date-order ymd");
  }

  @Test
  void hintsSettleWhatTheFileCannot() throws IOException {
    FileHints hints =
        new FileHints(
            ZoneId.of("America/Chicago"),
            List.of(),
            FileHints.DateOrder.MDY,
            FileHints.Decimal.COMMA,
            UTF_8);
    assertThat(
            read(
                hints,
                file(
                    "a.csv",
                    "time;price\n01/02/2024 09:30 CST;1.234\n2024-07-01 09:30;1,234\n2024-08-01T00:00Z;1")))
        .containsExactly(
            "2024-01-02T09:30:00-06:00 A 1234",
            "2024-07-01T09:30:00-05:00 A 1.234",
            "2024-08-01T00:00:00Z A 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1234.5",
        "1,234.50",
        "1.234,5",
        "1234,500",
        "1 234,5",
        "1\u202f234.5",
        "1'234.5",
        "$1,234.5",
        "US$ 1234.5",
        "1.234,50 \u20ac",
        "1234.5 USD",
        "1.2345e3",
        "+1234.5",
        "\uff11234.5",
        "1.2345K"
      })
  void aNumberMayBeWrittenInAnyLocale(String cell) throws IOException {
    assertThat(read("date;price\n2024-01-15;" + cell)).containsExactly("2024-01-15 ABC 1234.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc", "-1", "1e99", "1.2.3", "12,34.5", "Infinity", "5%", "(1)"})
  void aPriceThatIsNoPriceIsRefused(String cell) {
    assertThatThrownBy(() -> read("date;price\n2024-01-15;" + cell))
        .hasMessageContaining(":2: the price '" + cell + "'");
  }

  @Test
  void anotherNumberInTheFileSettlesWhatAMarkMeans() throws IOException {
    String doubtful = "date;price\n2024-01-15;1,234\n";
    assertThat(read(doubtful + "2024-01-16;9,5").get(0)).endsWith(" 1.234");
    assertThat(read(doubtful + "2024-01-16;9.5").get(0)).endsWith(" 1234");
    assertThatThrownBy(() -> read(doubtful)).hasMessageContaining("--decimal");
    assertThat(read("date,price,size\n2024-01-15,1.234,\"1,000\""))
        .containsExactly("2024-01-15 ABC 1.234 x1000");
  }

  @Test
  void pricesStayExact() throws IOException {
    assertThat(read("date,bid,ask\n2024-01-15,0.10000000000000000001,0.2"))
        .containsExactly("2024-01-15 ABC 0.150000000000000000005");
  }
}
