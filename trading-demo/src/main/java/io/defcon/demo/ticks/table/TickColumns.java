package io.defcon.demo.ticks.table;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.Tick;
import io.defcon.demo.ticks.cells.DateParser;
import io.defcon.demo.ticks.cells.NumberParser;
import io.defcon.demo.ticks.cells.TimeParser;
import io.defcon.demo.ticks.cells.ZoneParser;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a table are used. One that is not there is -1.
 *
 * @param date a date, perhaps with its time of day
 * @param clock a time of day that is apart from its date
 * @param zoneColumn each row's zone
 * @param zone the zone that the header names
 * @param serialDates whether the date's column is called one, so that it may count days
 * @param symbol each row's symbol
 * @param series the prices in each row
 * @param named whether the header calls the prices that, and not only by their symbols
 */
public record TickColumns(
    int date,
    int clock,
    int zoneColumn,
    @Nullable ZoneId zone,
    boolean serialDates,
    int symbol,
    List<PriceSeries> series,
    boolean named) {
  /** Throws {@link BadInputException} unless the names, with some rows, show a time and a price. */
  static TickColumns of(List<String> names, List<TableRow> rows) {
    List<ColumnHeading> headings = new ArrayList<>(names.stream().map(ColumnHeading::of).toList());
    List<Integer> times =
        where(headings, heading -> heading.isTime() && heading.qualifier().isEmpty());
    times = times.isEmpty() ? where(headings, ColumnHeading::isTime) : times;
    if (times.isEmpty() && !names.isEmpty() && TimeParser.hasDate(sample(rows, 0))) {
      times = List.of(0); // A data frame's index.
      headings.set(0, new ColumnHeading(ColumnKind.TIME, ""));
    } else if (times.isEmpty()) {
      throw new BadInputException(
          "no column is called time or date; name the columns with --columns, such as --columns time,symbol,price,size");
    }
    int date = dateAmong(times, headings, rows);
    int clock =
        date >= 0 && TimeParser.isWhole(sample(rows, date)) && !isMidnight(rows, date)
            ? -1
            : clockAmong(times, date, headings, rows);
    int symbol = headings.indexOf(new ColumnHeading(ColumnKind.SYMBOL, ""));
    List<PriceSeries> series = PriceSeries.named(headings);
    boolean named = !series.isEmpty();
    if (named && symbol >= 0 && series.size() == 1) {
      series = List.of(series.get(0).unnamed());
    } else if (!named && symbol < 0) {
      series = bySymbol(names, headings, rows);
    }
    if (series.isEmpty() || (symbol >= 0 && series.size() > 1)) {
      throw new BadInputException(
          "no one column is called price, last or close, and there is no bid and ask; name the columns with --columns, such as --columns time,symbol,price,size");
    }
    ZoneId zone =
        IntStream.of(date, clock)
            .filter(column -> column >= 0)
            .mapToObj(column -> ZoneParser.inHeading(names.get(column)))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return new TickColumns(
        date,
        clock,
        headings.indexOf(new ColumnHeading(ColumnKind.ZONE, "")),
        zone,
        date >= 0
            && (headings.get(date).field() == ColumnKind.DATE
                || names.get(date).matches("(?is).*date.*")),
        symbol,
        series,
        named);
  }

  /** The column that says most: Unix time, then a date with a time of day, then a date. */
  private static int dateAmong(
      List<Integer> times, List<ColumnHeading> headings, List<TableRow> rows) {
    List<Predicate<Integer>> preferences =
        List.of(
            column -> TimeParser.isUnix(sample(rows, column)),
            column -> TimeParser.isWhole(sample(rows, column)),
            column -> headings.get(column).field() == ColumnKind.DATE,
            column -> !TimeParser.isClock(sample(rows, column)));
    return preferences.stream()
        .flatMap(preference -> times.stream().filter(preference))
        .findFirst()
        .orElse(-1);
  }

  private static int clockAmong(
      List<Integer> times, int date, List<ColumnHeading> headings, List<TableRow> rows) {
    return times.stream()
        .filter(
            column ->
                column != date
                    && headings.get(column).field() == ColumnKind.TIME
                    && !TimeParser.hasDate(sample(rows, column)))
        .findFirst()
        .orElse(-1);
  }

  /** A spreadsheet can give a column of dates a time of day that means nothing. */
  private static boolean isMidnight(List<TableRow> rows, int column) {
    return rows.stream()
        .allMatch(row -> DateParser.after(row.cell(column)).matches("[ T]0?0:00(:00)?"));
  }

  /** A column for each symbol. A few may be called LOW or OPEN, but a table of bars is not one. */
  private static List<PriceSeries> bySymbol(
      List<String> names, List<ColumnHeading> headings, List<TableRow> rows) {
    List<PriceSeries> series = new ArrayList<>();
    int known = 0;
    for (int column = 0; column < names.size(); column++) {
      ColumnHeading heading = headings.get(column);
      String sample = sample(rows, column);
      if (!heading.isTime()
          && heading.field() != ColumnKind.OTHER
          && names.get(column).matches("(?s).*[\\p{L}\\d].*")
          && (sample.isEmpty() || holdsNumbers(rows, column))) {
        known += heading.field() == null ? 0 : 1;
        series.add(new PriceSeries(names.get(column), column, -1, -1, -1));
      }
    }
    if (series.stream().map(one -> Tick.fold(String.valueOf(one.symbol()))).distinct().count()
        < series.size()) {
      throw new BadInputException(
          "two columns have the same name; name all the columns with --columns");
    }
    return 3 * known >= series.size() ? List.of() : series;
  }

  private static boolean holdsNumbers(List<TableRow> rows, int column) {
    return rows.stream().anyMatch(row -> NumberParser.isNumber(row.cell(column)));
  }

  private static List<Integer> where(List<ColumnHeading> headings, Predicate<ColumnHeading> test) {
    return IntStream.range(0, headings.size())
        .filter(column -> test.test(headings.get(column)))
        .boxed()
        .toList();
  }

  private static String sample(List<TableRow> rows, int column) {
    return rows.stream()
        .map(row -> row.cell(column))
        .filter(cell -> !NumberParser.isMissing(cell))
        .findFirst()
        .orElse("");
  }
}
