package io.defcon.demo.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import io.defcon.demo.market.BadInputException;
import java.io.Reader;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One row that is not blank.
 *
 * @param line where it begins, from 1
 * @param cells trimmed, and without the empty ones at its end
 */
record Row(long line, List<String> cells) {
  static final int MAX_CHARS = 262_144;
  static final int MAX_CELLS = 16_384;

  /**
   * Gives each row to an action, until that returns false. Its complaints get the line in front.
   */
  static void forEach(Reader text, char separator, Predicate<Row> action) {
    long line = 0;
    try {
      for (CsvRecord record : reader(text, separator)) {
        line = record.getStartingLineNumber();
        Row row = of(line, record.getFields(), separator);
        if (!row.cells.isEmpty() && !action.test(row)) {
          return;
        }
      }
    } catch (BadInputException e) {
      throw new BadRow(line, String.valueOf(e.getMessage()));
    } catch (CsvParseException e) {
      throw new BadRow(
          line + 1,
          "the row is not CSV, or has over "
              + MAX_CHARS
              + " characters or "
              + MAX_CELLS
              + " cells; check its quotes");
    }
  }

  private static CsvReader<CsvRecord> reader(Reader text, char separator) {
    boolean blank = separator == ' ' || separator == '\t';
    return CsvReader.builder()
        .fieldSeparator(separator)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(blank)
        .trimWhitespacesAroundQuotes(!blank)
        .maxBufferSize(MAX_CHARS)
        .build(
            CsvRecordHandler.builder()
                .maxFields(MAX_CELLS)
                .maxFieldSize(MAX_CHARS)
                .maxRecordSize(MAX_CHARS)
                .build(),
            text);
  }

  private static Row of(long line, List<String> fields, char separator) {
    List<String> cells = new ArrayList<>(fields.size());
    int used = 0;
    for (String field : fields) {
      String cell = clean(field);
      if (separator != ' ' || !cell.isEmpty()) {
        cells.add(cell);
        used = cell.isEmpty() ? used : cells.size();
      }
    }
    return new Row(line, cells.subList(0, used));
  }

  /** Wide digits and unbreakable spaces become plain ones. Marks that do not show are dropped. */
  private static String clean(String field) {
    for (int i = 0; i < field.length(); i++) {
      if (field.charAt(i) > '~') {
        return Normalizer.normalize(field, Normalizer.Form.NFKC)
            .replaceAll("[\\uFEFF\\u200B\\u200E\\u200F]", "")
            .strip();
      }
    }
    return field.strip();
  }

  /** Empty for a column that the row or the file does not have. */
  String cell(int column) {
    return column < 0 || column >= cells.size() ? "" : cells.get(column);
  }

  boolean isComment() {
    return cell(0).startsWith("#") && !Numeral.isMissing(cell(0));
  }
}
