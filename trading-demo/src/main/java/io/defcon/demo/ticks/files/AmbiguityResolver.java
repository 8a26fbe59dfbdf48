package io.defcon.demo.ticks.files;

import static java.util.Objects.requireNonNull;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.cells.DateParser;
import io.defcon.demo.ticks.cells.NumberParser;
import io.defcon.demo.ticks.table.PriceSeries;
import io.defcon.demo.ticks.table.TableLayout;
import io.defcon.demo.ticks.table.TableRow;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Settles what one cell cannot, by looking through the whole table when the question first comes
 * up. It throws {@link BadInputException} if the table cannot either.
 */
final class AmbiguityResolver {
  private static final int MONTHS = 12;

  private final Consumer<Predicate<TableRow>> rows;
  private final TableLayout layout;
  private FileHints.@Nullable DateOrder order;
  private FileHints.@Nullable Decimal decimal;
  private int clockDigits;
  private @Nullable Boolean daily;

  /** Takes what gives the rows to an action until that returns false. */
  AmbiguityResolver(Consumer<Predicate<TableRow>> rows, TableLayout layout, FileHints hints) {
    this.rows = rows;
    this.layout = layout;
    this.order = hints.dateOrder();
    this.decimal = hints.decimal();
  }

  FileHints.DateOrder dateOrder() {
    if (order == null) {
      DateClues clues = new DateClues();
      rows.accept(row -> clues.note(row.cell(layout.columns().date())));
      order = clues.verdict();
    }
    return order;
  }

  /** The decimal mark, for a cell such as 1,234. */
  FileHints.Decimal decimal(String cell) {
    if (decimal == null) {
      rows.accept(this::findDecimal);
    }
    if (decimal == null) {
      // Where commas are decimal, spreadsheets separate with semicolons.
      if (layout.separator() == ';' || (cell.contains(",") && layout.separator() != ',')) {
        throw BadInputException.ofValue(
            "number",
            cell,
            "nothing in the file shows whether its mark is decimal or groups thousands; give --decimal point or --decimal comma");
      }
      decimal = FileHints.Decimal.POINT;
    }
    return decimal;
  }

  private boolean findDecimal(TableRow row) {
    for (PriceSeries series : layout.columns().series()) {
      for (int column : new int[] {series.price(), series.bid(), series.ask(), series.size()}) {
        Set<FileHints.Decimal> readings = NumberParser.readings(row.cell(column));
        if (readings.size() == 1) {
          decimal = readings.iterator().next();
          return false;
        }
      }
    }
    return true;
  }

  /** How many digits a time of day without colons had, before its leading zeros were lost. */
  int clockDigits() {
    if (clockDigits == 0) {
      rows.accept(
          row -> {
            String clock = row.cell(layout.columns().clock());
            if (clock.matches("\\d{1,9}(\\.0+)?")) {
              int digits = clock.replaceFirst("\\..*", "").length();
              clockDigits = Math.max(clockDigits, digits <= 4 ? 4 : digits <= 6 ? 6 : 9);
            }
            return true;
          });
    }
    return clockDigits;
  }

  /** Whether the time of day is only there to fill its column, being zeros in every row. */
  boolean isDaily() {
    if (daily == null) {
      boolean[] zeros = {true};
      rows.accept(row -> zeros[0] = row.cell(layout.columns().clock()).matches("0*"));
      daily = zeros[0];
    }
    return daily;
  }

  /** What the dates of a table show of their order. */
  private static final class DateClues {
    private @Nullable String dayFirst;
    private @Nullable String monthFirst;
    private @Nullable String doubtful;
    private DateParser.@Nullable Numbers last;

    /** How much more often the third number changes than the first two. A year seldom does. */
    private long thirdChanges;

    boolean note(String cell) {
      DateParser.Numbers date = DateParser.numbers(cell);
      if (date != null) {
        dayFirst = dayFirst == null && date.first() > MONTHS ? cell : dayFirst;
        monthFirst = monthFirst == null && date.second() > MONTHS ? cell : monthFirst;
        doubtful = doubtful == null && date.first() != date.second() ? cell : doubtful;
        if (last != null && date.shortYear()) {
          thirdChanges +=
              (date.third() != last.third() ? 1 : 0)
                  - (date.first() != last.first() || date.second() != last.second() ? 1 : 0);
        }
        last = date;
      }
      return true;
    }

    FileHints.DateOrder verdict() {
      if (dayFirst != null && monthFirst != null) {
        throw BadInputException.ofValue(
            "date", monthFirst, "another has the day first; write them all one way");
      } else if (thirdChanges > 0 && doubtful != null) {
        throw BadInputException.ofValue(
            "date", doubtful, "its year may be first or last; give --date-order ymd, dmy or mdy");
      } else if (monthFirst != null) {
        return FileHints.DateOrder.MDY;
      } else if (dayFirst != null || doubtful == null || requireNonNull(last).dotted()) {
        return FileHints.DateOrder.DMY;
      }
      throw BadInputException.ofValue(
          "date",
          doubtful,
          "nothing in the file shows whether the day or the month is first; give --date-order dmy or --date-order mdy");
    }
  }
}
