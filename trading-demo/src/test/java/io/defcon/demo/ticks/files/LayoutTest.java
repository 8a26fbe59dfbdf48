package io.defcon.demo.ticks.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest extends FilesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,symbol,price\n2024-01-15,ABC,13.80",
        "Time;Symbol;Price;Size\r\n\r\n2024-01-15;abc;13,80;\r\n;;;\r\n",
        "Prices for today\n\n\"price\"\t\"note\"\t\"symbol\"\t\"time\"\n 13.80 \t\"a\nb\"\tABC\t2024-01-15",
        "time, symbol, price\r2024-01-15, \"ABC\", 13.80,",
        "sep=;\nDatum;Schlusskurs\n15.01.2024;13,80",
        "date   close\n2024-01-15   13.80",
        "| Date | Close |\n|---|--:|\n| 2024-01-15 | 13.80 |",
        "# made by a tool, on 2024-02-01\n# date,close\n2024-01-15,13.80\n# the end",
        "From,2024-01-01\nRows,1\nDate,Close\nyyyy-mm-dd,USD\n2024-01-15,13.80\nTotal,13.80\nSource: a vendor",
        "Date,Open,Adj Close,Close*\n2024-01-15,1,2,13.80",
        "<TICKER>,<PER>,<DATE>,<CLOSE>\nABC,D,20240115,13.80",
        ",Close (USD),Prev Close\n2024-01-15,13.80,1",
        "Date,Execution price,Limit price\n2024-01-15,13.80,1",
        "date,bid,ask,last\n2024-01-15,13.75,13.85,",
        "date,bid,ask,last\n2024-01-15,1,2,13.80",
        "t,o,h,l,c\n2024-01-15,1,2,3,13.80",
        "Price,Close,High\nTicker,ABC,ABC\nDate,,\n2024-01-15,13.80,14",
        ",,Adj\nDate,Close,Close\n2024-01-15,13.80,1",
        "date,close\n2024-01-14,null\ndate,close\n2024-01-15,13.80\n2024-01-16,0\n2024-01-17"
      })
  void eachWayOfLayingOutOnePriceGivesIt(String text) throws IOException {
    assertThat(read(text)).containsExactly("2024-01-15 ABC 13.8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Date,C,Gone,T,\n2024-01-15,1,N/A,2,",
        ",C,T\n2024-01-15,1,2",
        "Index,C.Open,C.Close,C.Adjusted,T.Open,T.Close\n2024-01-15,9,1,9,9,2",
        "Date,Close_C,Close_T\n2024-01-15,1,2",
        "Price,Close,Close,High,High\nTicker,C,T,C,T\nDate,,,,\n2024-01-15,1,2,9,9",
        ",C,,T,\nDate,Open,Close,Open,Close\n2024-01-15,9,1,9,2"
      })
  void aTableMayHaveColumnsForEachSymbol(String text) throws IOException {
    assertThat(read(text)).containsExactly("2024-01-15 C 1", "2024-01-15 T 2");
  }

  @Test
  void aSymbolMayBeANumberOrTheNameOfAField() throws IOException {
    assertThat(read("Date,7203,LOW,HD,WMT\n2024-01-15,1,2,,"))
        .containsExactly("2024-01-15 7203 1", "2024-01-15 LOW 2");
  }

  @ParameterizedTest
  @CsvSource({
    "gld-2009-yahoofinance.csv,GLD",
    "DAT_ASCII_EURUSD_M1_202305.csv,EURUSD",
    "BTC-USD.csv,BTC-USD",
    "MSFT (1).txt,MSFT",
    "7203.T.csv,7203.T",
    "data_2.csv,DATA_2"
  })
  void theSymbolMayBeInTheFilesNameAlone(String name, String symbol) throws IOException {
    assertThat(read(FileHints.NONE, file(name, "date,close\n2024-01-15,1")))
        .containsExactly("2024-01-15 " + symbol + " 1");
  }

  @Test
  void aLeanFileIsKnownByItsNameAndReadInNewYorkTime() throws IOException {
    assertThat(
            read(
                FileHints.NONE,
                file("20130108_xyz_Trade_Tick.csv", "34200001,138050,300,P,2000,0\n")))
        .containsExactly("2013-01-08T09:30:00.001-05:00 XYZ 13.805 x300");
  }

  @Test
  void givenNamesAreForTheFilesThatNeedThemOrElseOutrankTheHeaders() throws IOException {
    Path bare = file("a.csv", "20240115 093000;9;1;100");
    Path headed = file("b.csv", "date,close,open,volume\n2024-01-16,2,3,4");
    FileHints hints = columns("time,-,price,size");
    assertThat(read(hints, bare, headed))
        .containsExactly("2024-01-15T09:30:00 A 1 x100", "2024-01-16 B 2 x4");
    assertThat(read(hints, headed)).containsExactly("2024-01-16 B 3 x4");
  }

  static Stream<Arguments> unusable() {
    return Stream.of(
        Arguments.of("", ":1: the file is empty"),
        Arguments.of("time,symbol,price\n", "no ticks"),
        Arguments.of("time,symbol,price\n2024-01-15,A,N/A\n", "no row has a price"),
        Arguments.of(
            "2024-01-15,A,1\n",
            ":1: no header says what the 3 columns are; name them with --columns"),
        Arguments.of(
            "2024-01-15,A,1\ntime,symbol,price\n2024-01-15,A,1\n",
            ":1: there are rows above the header"),
        Arguments.of("time,price,price\n2024-01-15,1,2", ":1: two columns could be the price"),
        Arguments.of("Date,Open,Adj Close\n2024-01-15,1,2", ":1: no one column is called price"),
        Arguments.of("time,price\n09:30:00,1", ":2: the times have no date"),
        Arguments.of("time,price\nsoon,1\n2024-01-15,1", ":2: the time 'soon'"),
        Arguments.of(
            "time,price,size\n2024-01-15,1,2\ntime,size,price\n2024-01-16,2,1",
            ":3: a second header"),
        Arguments.of("time,price\n\"" + "x".repeat(300_000), ":2: the row is not CSV"),
        Arguments.of("time,price\n2024-01-15,1,234.5", ":2: the row has 3 columns"),
        Arguments.of("time,symbol,price\n2024-01-15,,1", ":2: the symbol is missing"),
        Arguments.of("time,symbol,price\n2024-01-15,A\u001b[2J,1", ":2: the symbol 'A?[2J'"),
        Arguments.of("\u0001\u0002\u0003\u0004\u0000", "this is not text"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unusable")
  void whatCannotBeReadIsRefusedWithItsFileLineAndCause(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(folder.resolve("abc.csv") + ":")
        .hasMessageContaining(cause);
  }
}
