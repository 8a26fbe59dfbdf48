package io.defcon.demo.files;

import static java.util.Objects.requireNonNull;

import io.defcon.demo.market.BadInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a table is laid out, as found from its first rows.
 *
 * @param separator what is between cells
 * @param firstLine where the data begins
 * @param width the most cells that a row may have
 * @param header the rows of text above the data, which a file that was joined from several repeats
 * @param columns which of them are used
 */
record Layout(
    char separator, long firstLine, int width, Set<List<String>> header, Columns columns) {
  private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',', ' ');
  private static final int SAMPLE_ROWS = 200;
  private static final int SAMPLE_CELLS = 65_536;

  /** Goes by the given names, or by the header if there are none. Throws {@link BadRow}. */
  static Layout detect(Source source, Charset encoding, List<String> names) throws IOException {
    BadRow complaint = null;
    int widest = 0;
    for (char separator : SEPARATORS) {
      List<Row> rows = new ArrayList<>();
      try {
        sample(source, encoding, separator, rows);
        if (complaint != null && rows.stream().noneMatch(Layout::isData) && separator == ' ') {
          break; // The spaces are those in its headings.
        }
        return names.isEmpty() ? byHeader(separator, rows) : byNames(separator, rows, names);
      } catch (BadRow e) {
        // The complaint that counts is that of the separator which makes most sense of the rows.
        int sense =
            rows.stream()
                .mapToInt(
                    row ->
                        row.cells().size() < 2
                            ? 0
                            : (int)
                                row.cells().stream()
                                    .filter(cell -> isValue(cell) || Field.named(cell) != null)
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

  private static void sample(Source source, Charset encoding, char separator, List<Row> rows)
      throws IOException {
    int[] cellsLeft = {SAMPLE_CELLS};
    Row.forEach(
        source,
        encoding,
        separator,
        row -> {
          if (rows.isEmpty() && row.cells().stream().anyMatch(cell -> cell.indexOf(0) >= 0)) {
            throw Row.notText();
          }
          rows.add(row);
          cellsLeft[0] -= row.cells().stream().mapToInt(cell -> 1 + cell.length() / 16).sum();
          return rows.size() < SAMPLE_ROWS && cellsLeft[0] > 0;
        });
    if (rows.isEmpty()) {
      throw new BadRow(1, "the file is empty; leave it out");
    }
  }

  private static Layout byNames(char separator, List<Row> rows, List<String> names) {
    List<Row> data =
        rows.stream()
            .dropWhile(row -> !isData(row) || 2 * row.cells().size() <= names.size())
            .toList();
    if (data.isEmpty()) {
      throw new BadRow(
          1,
          "no row has a time and a price in the columns "
              + String.join(",", names)
              + "; check --columns");
    }
    Row first = data.get(0);
    Set<List<String>> header =
        rows.stream()
            .filter(row -> row.line() < first.line())
            .map(Row::cells)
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
    return new Layout(separator, first.line(), width, header, columns(first.line(), names, data));
  }

  /** Tries each place where values follow text. Named prices outrank a column for each symbol. */
  private static Layout byHeader(char separator, List<Row> rows) {
    Layout found = null;
    BadRow complaint = null;
    List<Row> above = new ArrayList<>();
    for (int i = 0; i < rows.size() && (found == null || !found.columns.named()); i++) {
      if (!hasValues(rows.get(i))) {
        above.add(rows.get(i));
      } else if (!above.isEmpty()) {
        try {
          Layout layout = under(separator, above, rows.subList(i, rows.size()));
          found = found == null || layout.columns.named() ? layout : found;
        } catch (BadRow e) {
          complaint =
              complaint == null && above.stream().anyMatch(Layout::namesTime) ? e : complaint;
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

  private static Layout under(char separator, List<Row> above, List<Row> data) {
    List<String> names = Header.names(above);
    Set<List<String>> header = above.stream().map(Row::cells).collect(Collectors.toSet());
    return new Layout(
        separator,
        data.get(0).line(),
        names.size(),
        header,
        columns(above.get(above.size() - 1).line(), names, data));
  }

  private static Columns columns(long line, List<String> names, List<Row> data) {
    try {
      return Columns.of(names, data);
    } catch (BadInputException e) {
      throw new BadRow(line, String.valueOf(e.getMessage()));
    }
  }

  /** Titles are skipped, but rows of data above the header must not vanish. */
  private void checkNothingAbove(List<Row> rows) {
    for (Row row : rows) {
      if (row.line() < firstLine
          && isData(row)
          && row.cells().size() == width
          && Times.hasDate(row.cell(columns.date()))) {
        throw new BadRow(row.line(), "there are rows above the header; move it to the top");
      }
    }
  }

  private static BadRow headerless(List<Row> rows) {
    return rows.stream()
        .filter(Layout::isData)
        .findFirst()
        .map(
            row ->
                new BadRow(
                    row.line(),
                    "no header says what the "
                        + row.cells().size()
                        + " columns are; name them with --columns, such as --columns time,price,size or --columns time,open,high,low,close,volume"))
        .orElseGet(
            () ->
                new BadRow(
                    rows.get(rows.size() - 1).line(),
                    "the file has no ticks; give one with a time and a price in each row"));
  }

  static boolean namesTime(Row row) {
    return row.cells().stream()
        .map(Field::named)
        .anyMatch(field -> field != null && field.isTime());
  }

  private static boolean isValue(String cell) {
    return Numeral.isNumber(cell) || Times.hasDate(cell) || Times.isClock(cell);
  }

  /** A header can have numbers too, where symbols are. */
  private static boolean hasValues(Row row) {
    return !row.isComment()
        && row.cells().stream().anyMatch(Layout::isValue)
        && (row.cells().stream().anyMatch(Times::hasDate)
            || !(namesTime(row) || Field.named(row.cell(0)) == Field.SYMBOL));
  }

  private static boolean isData(Row row) {
    return !row.isComment()
        && row.cells().stream().filter(Layout::isValue).count() >= 2
        && row.cells().stream().anyMatch(Numeral::isNumber);
  }
}
