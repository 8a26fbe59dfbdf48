package io.defcon.demo.ticks.table;

import static java.util.Objects.requireNonNull;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.cells.NumberParser;
import io.defcon.demo.ticks.cells.TimeParser;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a table is laid out, as found from its first rows.
 *
 * @param separator what is between cells
 * @param firstLine where the data begins
 * @param width the most cells that a row may have
 * @param header the rows of text above the data, which a file that was joined from several repeats
 * @param columns which of them are used
 */
public record TableLayout(
    char separator, long firstLine, int width, Set<List<String>> header, TickColumns columns) {
  private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',', ' ');
  private static final int SAMPLE_ROWS = 200;
  private static final int SAMPLE_CELLS = 65_536;

  /**
   * Goes by the given names, or by the header if there are none. Throws {@link BadRowException}.
   */
  public static TableLayout detect(TableSource source, Charset encoding, List<String> names)
      throws IOException {
    BadRowException complaint = null;
    int widest = 0;
    for (char separator : SEPARATORS) {
      List<TableRow> rows = new ArrayList<>();
      try {
        sample(source, encoding, separator, rows);
        if (complaint != null && rows.stream().noneMatch(TableLayout::isData) && separator == ' ') {
          break; // The spaces are those in its headings.
        }
        return names.isEmpty() ? byHeader(separator, rows) : byNames(separator, rows, names);
      } catch (BadRowException e) {
        // The complaint that counts is that of the separator which makes most sense of the rows.
        int sense =
            rows.stream()
                .mapToInt(
                    row ->
                        row.cells().size() < 2
                            ? 0
                            : (int)
                                row.cells().stream()
                                    .filter(cell -> isValue(cell) || ColumnKind.named(cell) != null)
                                    .count())
                .sum();
        if (complaint == null || sense > widest) {
          complaint = e;
          widest = sense;
        }
      }
    }
    throw requireNonNull(complaint);
  }

  private static void sample(
      TableSource source, Charset encoding, char separator, List<TableRow> rows)
      throws IOException {
    int[] cellsLeft = {SAMPLE_CELLS};
    TableRow.forEach(
        source,
        encoding,
        separator,
        row -> {
          if (rows.isEmpty() && row.cells().stream().anyMatch(cell -> cell.indexOf(0) >= 0)) {
            throw TableRow.notText();
          } else if (!hasValues(row) && !row.isComment()) {
            IntStream.range(0, row.cells().size()).forEach(row::decoded); // It may be the header.
          }
          rows.add(row);
          cellsLeft[0] -= row.cells().stream().mapToInt(cell -> 1 + cell.length() / 16).sum();
          return rows.size() < SAMPLE_ROWS && cellsLeft[0] > 0;
        });
    if (rows.isEmpty()) {
      throw new BadRowException(1, "the file is empty; leave it out");
    }
  }

  private static TableLayout byNames(char separator, List<TableRow> rows, List<String> names) {
    List<TableRow> data =
        rows.stream()
            .dropWhile(row -> !isData(row) || 2 * row.cells().size() <= names.size())
            .toList();
    if (data.isEmpty()) {
      throw new BadRowException(
          1,
          "no row has a time and a price in the columns "
              + String.join(",", names)
              + "; check --columns");
    }
    TableRow first = data.get(0);
    Set<List<String>> header =
        rows.stream()
            .filter(row -> row.line() < first.line())
            .map(TableRow::cells)
            .collect(Collectors.toSet());
    int width =
        Math.max(
            names.size(),
            data.stream()
                .mapToInt(row -> row.cells().size())
                .sorted()
                .skip((data.size() - 1) / 2)
                .findFirst()
                .orElse(0));
    return new TableLayout(
        separator, first.line(), width, header, columns(first.line(), names, data));
  }

  /** Tries each place where values follow text. Named prices outrank a column for each symbol. */
  private static TableLayout byHeader(char separator, List<TableRow> rows) {
    TableLayout found = null;
    BadRowException complaint = null;
    List<TableRow> above = new ArrayList<>();
    for (int i = 0; i < rows.size() && (found == null || !found.columns.named()); i++) {
      if (!hasValues(rows.get(i))) {
        above.add(rows.get(i));
      } else if (!above.isEmpty()) {
        try {
          TableLayout layout = under(separator, above, rows.subList(i, rows.size()));
          found = found == null || layout.columns.named() ? layout : found;
        } catch (BadRowException e) {
          complaint =
              complaint == null && above.stream().anyMatch(TableLayout::namesTime) ? e : complaint;
        }
        above = new ArrayList<>();
      }
    }
    if (found == null) {
      throw complaint != null ? complaint : headerless(rows);
    }
    found.checkNothingAbove(rows);
    return found;
  }

  private static TableLayout under(char separator, List<TableRow> above, List<TableRow> data) {
    List<String> names = HeaderRows.names(above);
    Set<List<String>> header = above.stream().map(TableRow::cells).collect(Collectors.toSet());
    return new TableLayout(
        separator,
        data.get(0).line(),
        names.size(),
        header,
        columns(above.get(above.size() - 1).line(), names, data));
  }

  private static TickColumns columns(long line, List<String> names, List<TableRow> data) {
    try {
      return TickColumns.of(names, data);
    } catch (BadInputException e) {
      throw new BadRowException(line, String.valueOf(e.getMessage()));
    }
  }

  /** Titles are skipped, but rows of data above the header must not vanish. */
  private void checkNothingAbove(List<TableRow> rows) {
    for (TableRow row : rows) {
      if (row.line() < firstLine
          && isData(row)
          && row.cells().size() == width
          && TimeParser.hasDate(row.cell(columns.date()))) {
        throw new BadRowException(
            row.line(), "there are rows above the header; move it to the top");
      }
    }
  }

  private static BadRowException headerless(List<TableRow> rows) {
    return rows.stream()
        .filter(TableLayout::isData)
        .findFirst()
        .map(
            row ->
                new BadRowException(
                    row.line(),
                    "no header says what the "
                        + row.cells().size()
                        + " columns are; name them with --columns, such as --columns time,price,size or --columns time,open,high,low,close,volume"))
        .orElseGet(
            () ->
                new BadRowException(
                    rows.get(rows.size() - 1).line(),
                    "the file has no ticks; give one with a time and a price in each row"));
  }

  public static boolean namesTime(TableRow row) {
    return row.cells().stream()
        .map(ColumnKind::named)
        .anyMatch(field -> field != null && field.isTime());
  }

  private static boolean isValue(String cell) {
    return NumberParser.isNumber(cell) || TimeParser.hasDate(cell) || TimeParser.isClock(cell);
  }

  /** A header can have numbers too, where symbols are. */
  private static boolean hasValues(TableRow row) {
    return !row.isComment()
        && row.cells().stream().anyMatch(TableLayout::isValue)
        && (row.cells().stream().anyMatch(TimeParser::hasDate)
            || !(namesTime(row) || ColumnKind.named(row.cell(0)) == ColumnKind.SYMBOL));
  }

  private static boolean isData(TableRow row) {
    return !row.isComment()
        && row.cells().stream().filter(TableLayout::isValue).count() >= 2
        && row.cells().stream().anyMatch(NumberParser::isNumber);
  }
}
