package io.defcon.demo.market;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one file's rows are to be read. Mistakes throw {@link BadInputException}. */
sealed interface Layout {
  /** The separators that are tried, in order. */
  String SEPARATORS = ",;\t|";

  char separator();

  /** The line that the rows come after. */
  long headerLine();

  Tick parse(List<String> cells);

  /** Finds the layout from a file's name and its first few lines. */
  static Layout detect(String fileName, String head) {
    List<String> lines = head.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      for (int s = 0; s < SEPARATORS.length(); s++) {
        char separator = SEPARATORS.charAt(s);
        List<String> names =
            Stream.of(lines.get(i).split(Pattern.quote(String.valueOf(separator)), -1))
                .map(name -> Cells.trim(name.replace("\"", "")).toLowerCase(Locale.ROOT))
                .toList();
        if (names.containsAll(List.of("time", "symbol", "price"))) {
          return Headed.of(separator, i + 1L, names, lines.subList(0, i));
        }
      }
    }
    Matcher lean = Lean.NAME.matcher(fileName);
    if (lean.matches()) {
      return Lean.of(lean.group(1), lean.group(2), head);
    }
    if (head.isBlank()) {
      throw new BadInputException("the file is empty; leave it out");
    }
    if (head.indexOf(0) >= 0) {
      throw new BadInputException(
          "this is not UTF-8 text; unpack it if it is compressed, or save it as UTF-8 CSV");
    }
    throw new BadInputException(
        "no header names the columns time, symbol and price; add one, or give a Lean trade file under its own name (20131008_bac_Trade_Tick.csv)");
  }

  /** CSV whose header names its columns, in any order and case. */
  record Headed(char separator, long headerLine, List<String> names) implements Layout {
    static Headed of(char separator, long headerLine, List<String> names, List<String> above) {
      for (String name : List.of("time", "symbol", "price", "size")) {
        if (names.indexOf(name) != names.lastIndexOf(name)) {
          throw new BadInputException("the header has two columns called " + name + "; rename one");
        }
      }
      // A title is skipped, but rows of data above the header must not vanish.
      for (String line : above) {
        if (line.matches("\\W*\\d.*") && line.chars().filter(c -> c == separator).count() >= 2) {
          throw new BadInputException("there are rows above the header; move it to the top");
        }
      }
      return new Headed(separator, headerLine, names);
    }

    @Override
    public Tick parse(List<String> cells) {
      if (cells.size() > names.size()
          && !cells.stream().skip(names.size()).allMatch(String::isEmpty)) {
        throw new BadInputException(
            "the row has "
                + cells.size()
                + " columns and the header "
                + names.size()
                + "; write numbers with a point and no thousands separators");
      }
      String size = cell(cells, "size");
      return new Tick(
          Cells.time(cell(cells, "time")),
          Cells.symbol(cell(cells, "symbol")),
          Cells.price(cell(cells, "price"), 0),
          size.isEmpty() ? BigDecimal.ZERO : Cells.number(size, "size"));
    }

    private String cell(List<String> cells, String name) {
      int column = names.indexOf(name);
      return column < 0 || column >= cells.size() ? "" : cells.get(column);
    }
  }

  /**
   * QuantConnect Lean's trade ticks: milliseconds since midnight in New York, price times 10,000,
   * size.
   */
  record Lean(char separator, LocalDate date, String symbol) implements Layout {
    static final Pattern NAME =
        Pattern.compile("(\\d{8})_(.+)_trade_tick\\.csv", Pattern.CASE_INSENSITIVE);

    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
    private static final int PRICE_DIGITS = 4;

    static Lean of(String date, String symbol, String head) {
      char separator =
          (char) head.chars().filter(c -> SEPARATORS.indexOf(c) >= 0).findFirst().orElse(',');
      try {
        return new Lean(
            separator,
            LocalDate.parse(date, DateTimeFormatter.BASIC_ISO_DATE),
            Cells.symbol(symbol));
      } catch (DateTimeException e) {
        throw new BadInputException(
            date + " in the file's name is not a date; write it as yyyyMMdd");
      }
    }

    @Override
    public long headerLine() {
      return 0;
    }

    @Override
    public Tick parse(List<String> cells) {
      if (cells.size() < 3) {
        throw new BadInputException(
            "the row is cut short; a Lean row begins with time, price and size");
      }
      BigDecimal millis = Cells.number(cells.get(0), "time");
      if (millis.compareTo(BigDecimal.valueOf(Duration.ofDays(1).toMillis())) >= 0) {
        throw new BadInputException(
            "the time " + millis + " is past the end of the day; give milliseconds since midnight");
      }
      LocalTime time = LocalTime.ofNanoOfDay(millis.movePointRight(6).longValue());
      return new Tick(
          Cells.inRange(date.atTime(time).atZone(NEW_YORK).toInstant()),
          symbol,
          Cells.price(cells.get(1), PRICE_DIGITS),
          Cells.number(cells.get(2), "size"));
    }
  }
}
