package io.defcon.demo.ticks.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.cells.NumberParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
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
public record TableRow(long line, List<String> cells) {
  static final int MAX_CHARS = 262_144;
  static final int MAX_CELLS = 16_384;

  /** What a decoder puts for bytes that are not of its encoding. */
  private static final char UNDECODABLE = '\uFFFD';

  /**
   * Gives each row to an action, until that returns false. Its complaints get the line in front. A
   * byte order mark outranks the encoding.
   */
  public static void forEach(
      TableSource source, Charset encoding, char separator, Predicate<TableRow> action)
      throws IOException {
    long line = 0;
    try (InputStream bytes = source.bytes().open()) {
      for (CsvRecord record : reader(bytes, encoding, separator)) {
        line = record.getStartingLineNumber();
        TableRow row = of(line, record.getFields(), separator);
        if (!row.cells.isEmpty() && !action.test(row)) {
          return;
        }
      }
    } catch (BadInputException e) {
      throw new BadRowException(line, String.valueOf(e.getMessage()));
    } catch (CsvParseException e) {
      throw new BadRowException(
          line + 1,
          "the row is not CSV, or has over "
              + MAX_CHARS
              + " characters or "
              + MAX_CELLS
              + " cells; check its quotes");
    }
  }

  private static CsvReader<CsvRecord> reader(InputStream bytes, Charset encoding, char separator) {
    boolean blank = separator == ' ' || separator == '\t';
    return CsvReader.builder()
        .detectBomHeader(true)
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
            bytes,
            encoding);
  }

  private static TableRow of(long line, List<String> fields, char separator) {
    List<String> cells = new ArrayList<>(fields.size());
    int used = 0;
    for (String field : fields) {
      String cell = clean(field);
      if (separator != ' ' || !cell.isEmpty()) {
        cells.add(cell);
        used = cell.isEmpty() ? used : cells.size();
      }
    }
    return new TableRow(line, cells.subList(0, used));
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

  static BadInputException notText() {
    return new BadInputException(
        "this is not text in the expected encoding; save it as CSV in UTF-8, or name its encoding, as in --encoding windows-1252");
  }

  /** Empty for a column that the row or the file does not have. */
  public String cell(int column) {
    return column < 0 || column >= cells.size() ? "" : cells.get(column);
  }

  /** The same for a cell whose text counts. The encoding of the others does not matter. */
  public String decoded(int column) {
    if (cell(column).indexOf(UNDECODABLE) >= 0) {
      throw notText();
    }
    return cell(column);
  }

  public boolean isComment() {
    return cell(0).startsWith("#") && !NumberParser.isMissing(cell(0));
  }
}
