package io.defcon.demo.ticks.files;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Moment;
import io.defcon.demo.ticks.Tick;
import io.defcon.demo.ticks.cells.DateParser;
import io.defcon.demo.ticks.cells.NumberParser;
import io.defcon.demo.ticks.cells.TimeParser;
import io.defcon.demo.ticks.table.BadRowException;
import io.defcon.demo.ticks.table.ColumnHeading;
import io.defcon.demo.ticks.table.PriceSeries;
import io.defcon.demo.ticks.table.TableLayout;
import io.defcon.demo.ticks.table.TableRow;
import io.defcon.demo.ticks.table.TableSource;
import io.defcon.demo.ticks.table.TickColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one table into ticks. */
final class TableReader {
  /** QuantConnect Lean's trades: milliseconds since midnight, price times 10,000, and size. */
  private static final Pattern LEAN = Pattern.compile("(?i)(\\d{8})_(.+)_trade_tick\\.csv(\\.gz)?");

  private static final ZoneId LEAN_ZONE = ZoneId.of("America/New_York");
  private static final int LEAN_PRICE_DIGITS = 4;

  private static final Pattern SYMBOL = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}]{1,64}");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand |sub)?totals?|sum|average|mean|count)\\b.{0,40}");
  private static final CharMatcher DIGIT = CharMatcher.forPredicate(Character::isDigit);
  private static final BigDecimal LOWEST_PRICE = new BigDecimal("1e-12");
  private static final BigDecimal HIGHEST_PRICE = new BigDecimal("1e12");
  private static final BigDecimal TWO = BigDecimal.valueOf(2);

  private final TableSource source;
  private final FileHints hints;
  private final TableLayout layout;
  private final TickColumns columns;
  private final AmbiguityResolver resolver;
  private final TimeParser times;
  private final String ownSymbol;
  private final @Nullable String ownDate;
  private final @Nullable LocalDate leanDate;

  /** Most rows have the symbol of the one before. */
  private String lastCell = "";

  private String lastSymbol = "";

  private long ticks;
  private long skipped;

  private TableReader(
      TableSource source, FileHints hints, TableLayout layout, @Nullable Matcher lean) {
    this.source = source;
    this.hints = hints;
    this.layout = layout;
    this.columns = layout.columns();
    this.resolver = new AmbiguityResolver(this::forEachRow, layout, hints);
    ZoneId zone = columns.zone() != null ? columns.zone() : hints.zone();
    this.times =
        new TimeParser(zone == null && lean != null ? LEAN_ZONE : zone, resolver::dateOrder);
    this.ownSymbol = lean != null ? lean.group(2) : FileNames.symbol(source.name());
    this.ownDate = FileNames.date(source.name());
    this.leanDate = lean == null ? null : leanDate(lean.group(1));
    if (columns.date() < 0 && ownDate == null) {
      throw new BadRowException(
          layout.firstLine(),
          "the times have no date; add a column for it, or put it in the file's name as 2024-01-31");
    }
  }

  /**
   * Finds the layout from the given names, or else from the file. Throws {@link BadRowException}.
   */
  static TableReader open(TableSource source, FileHints hints, List<String> names)
      throws IOException {

    Matcher name = LEAN.matcher(source.name());
    Matcher lean = name.matches() ? name : null;
    try {
      return new TableReader(
          source,
          hints,
          TableLayout.detect(source, hints.encoding(), names),
          names.isEmpty() ? null : lean);
    } catch (BadRowException e) {
      if (lean == null || !names.isEmpty()) {
        throw e;
      }
      return open(source, hints, List.of("time", "price", "size"));
    }
  }

  private static LocalDate leanDate(String date) {
    try {
      return LocalDate.parse(date, DateTimeFormatter.BASIC_ISO_DATE);
    } catch (DateTimeException e) {
      throw new BadRowException(
          1, date + " in the file's name is not a date; write it as yyyyMMdd");
    }
  }

  /** Whether the file itself says which column is the price. */
  boolean namesItsPrices() {
    return columns.named();
  }

  /** Gives out the ticks in the file's order. Returns how many rows had no price. */
  long read(Consumer<Tick> out) {
    forEachRow(
        row -> {
          long before = ticks;
          if (!isText(row)) {
            readRow(row, out);
          }
          skipped += ticks == before ? 1 : 0;
          return true;
        });
    if (ticks == 0) {
      throw new BadRowException(
          layout.firstLine(),
          "the file has no ticks, as no row has a price; leave it out, or name its columns with --columns");
    }
    return skipped;
  }

  private void forEachRow(Predicate<TableRow> action) {
    try {
      TableRow.forEach(
          source,
          hints.encoding(),
          layout.separator(),
          row -> row.line() < layout.firstLine() || row.isComment() || action.test(row));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether it is a footer, a total or the header again. */
  private boolean isText(TableRow row) {
    if (DIGIT.matchesAnyOf(row.decoded(columns.date()))
        || DIGIT.matchesAnyOf(row.decoded(columns.clock()))) {
      return false;
    } else if (layout.header().contains(row.cells())) {
      return true;
    } else if (TableLayout.namesTime(row)
        && row.cells().stream().anyMatch(cell -> ColumnHeading.of(cell).isPrice())) {
      throw new BadInputException(
          "a second header has other columns than the first; give each table a file of its own");
    }
    return row.cells().stream().anyMatch(cell -> TOTAL.matcher(cell).matches())
        || row.cells().stream().noneMatch(NumberParser::isNumber);
  }

  private void readRow(TableRow row, Consumer<Tick> out) {
    if (row.cells().size() > layout.width()) {
      throw new BadInputException(
          "the row has "
              + row.cells().size()
              + " columns and the table "
              + layout.width()
              + "; put quotes round numbers that hold the separator, or name all the columns with --columns");
    }
    Moment moment = null;
    for (PriceSeries series : columns.series()) {
      BigDecimal price = price(row, series);
      if (price != null) {
        moment = moment == null ? moment(row) : moment;
        String size = row.decoded(series.size());
        String symbol =
            series.symbol() != null
                ? series.symbol()
                : columns.symbol() >= 0 ? row.decoded(columns.symbol()) : ownSymbol;
        // Some feeds give a sale a negative size.
        out.accept(
            new Tick(
                moment,
                symbol(symbol),
                price,
                NumberParser.isMissing(size)
                    ? null
                    : NumberParser.parse(size, "size", resolver::decimal).abs()));
        ticks++;
      }
    }
  }

  private @Nullable BigDecimal price(TableRow row, PriceSeries series) {
    BigDecimal price = price(row.decoded(series.price()));
    if (price != null) {
      return price;
    }
    BigDecimal bid = price(row.decoded(series.bid()));
    BigDecimal ask = price(row.decoded(series.ask()));
    return bid == null || ask == null ? null : bid.add(ask).divide(TWO, MathContext.UNLIMITED);
  }

  /** Null if there is none, which many feeds write as 0. */
  private @Nullable BigDecimal price(String cell) {
    BigDecimal price =
        NumberParser.isMissing(cell)
            ? BigDecimal.ZERO
            : NumberParser.parse(cell, "price", resolver::decimal);
    if (price.signum() == 0) {
      return null;
    }
    price = leanDate == null ? price : price.movePointLeft(LEAN_PRICE_DIGITS);
    if (price.compareTo(LOWEST_PRICE) < 0 || price.compareTo(HIGHEST_PRICE) > 0) {
      throw BadInputException.ofValue("price", cell, "give one from 1e-12 to 1e12");
    }
    return price;
  }

  private Moment moment(TableRow row) {
    String date = columns.date() < 0 ? requireNonNull(ownDate) : row.decoded(columns.date());
    if (leanDate != null) {
      return times.sinceMidnight(leanDate, NumberParser.parse(date, "time", resolver::decimal));
    }
    String text = columns.serialDates() ? TimeParser.withoutSerial(date) : date;
    String clock = row.decoded(columns.clock());
    if (!clock.isEmpty() && !(clock.matches("0+") && resolver.isDaily())) {
      String rest = DateParser.after(text);
      text =
          (rest.length() < text.length()
                  ? text.substring(0, text.length() - rest.length())
                      .replaceFirst("(?<=\\d{8})\\.0+", "")
                  : text)
              + " "
              + withLeadingZeros(clock);
    }
    String zone = row.decoded(columns.zoneColumn());
    return times.parse(
        zone.isEmpty() || !TimeParser.isWhole(text) || TimeParser.isUnix(text)
            ? text
            : text + " " + zone);
  }

  private String withLeadingZeros(String clock) {
    if (clock.indexOf(':') >= 0 || !clock.matches("\\d{1,9}(\\.0+)?")) {
      return clock;
    }
    String digits = clock.replaceFirst("\\..*", "");
    return "0".repeat(Math.max(0, resolver.clockDigits() - digits.length())) + digits;
  }

  private String symbol(String cell) {
    if (cell.isEmpty() || !cell.equals(lastCell)) {
      if (!SYMBOL.matcher(cell).matches()) {
        throw BadInputException.ofValue("symbol", cell, "give 1 to 64 printable characters");
      }
      lastCell = cell;
      lastSymbol = Tick.fold(cell);
    }
    return lastSymbol;
  }
}
