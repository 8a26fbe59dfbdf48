package io.defcon.demo.market;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads tick files into memory. */
public final class TickFiles {
  private static final int MAX_TICKS = 5_000_000;
  private static final int MAX_ROW_CHARS = 65_536;
  private static final int SYMBOLS_SHOWN = 10;
  private static final int HEAD_CHARS = 16_384;

  private final List<Tick> ticks = new ArrayList<>();
  private final Map<String, Integer> ticksBySymbol = new LinkedHashMap<>();

  private TickFiles() {}

  /** Reads the files, or throws {@link BadInputException} with the file, line and cause. */
  public static TickFiles read(List<Path> files) {
    TickFiles all = new TickFiles();
    for (Path file : files) {
      try (Reader text = open(file)) {
        all.read(file, text);
      } catch (NoSuchFileException e) {
        throw new BadInputException(file + ": there is no such file; check its name");
      } catch (IOException | UncheckedIOException e) {
        throw new BadInputException(
            file + ": it cannot be read (" + e.getMessage() + "); give a readable file");
      }
    }
    all.ticks.sort(Comparator.comparing(Tick::time));
    return all;
  }

  /** In time order. Those with equal times keep the order of their files and rows. */
  public List<Tick> ticks() {
    return Collections.unmodifiableList(ticks);
  }

  /** In the order in which the files first name them. */
  public List<String> symbols() {
    return List.copyOf(ticksBySymbol.keySet());
  }

  /** What was read, so that a misspelt symbol shows. The rarest come first. */
  public String describe() {
    return ticksBySymbol.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .limit(SYMBOLS_SHOWN)
        .map(entry -> String.format(Locale.ROOT, "%,d of %s", entry.getValue(), entry.getKey()))
        .collect(
            Collectors.joining(
                ", ", "Ticks read: ", ticksBySymbol.size() > SYMBOLS_SHOWN ? ", ..." : ""));
  }

  private void read(Path file, Reader text) throws IOException {
    int before = ticks.size();
    long line = 1;
    try {
      Layout layout = Layout.detect(String.valueOf(file.getFileName()), peek(text));
      CsvReader<CsvRecord> rows =
          CsvReader.builder()
              .fieldSeparator(layout.separator())
              .allowExtraFields(true)
              .allowMissingFields(true)
              .trimWhitespacesAroundQuotes(true)
              .maxBufferSize(MAX_ROW_CHARS)
              .ofCsvRecord(text);
      for (CsvRecord row : rows) {
        line = row.getStartingLineNumber();
        List<String> cells = row.getFields().stream().map(Cells::trim).toList();
        if (line > layout.headerLine() && !cells.stream().allMatch(String::isEmpty)) {
          add(layout.parse(cells));
        }
      }
    } catch (BadInputException e) {
      throw new BadInputException(file + ":" + line + ": " + e.getMessage());
    } catch (CsvParseException e) {
      throw new BadInputException(
          file
              + ":"
              + (line + 1)
              + ": the row is not CSV, or has over "
              + MAX_ROW_CHARS
              + " characters; check its quotes");
    }
    if (ticks.size() == before) {
      throw new BadInputException(file + ":" + line + ": the file has no ticks; leave it out");
    }
  }

  private void add(Tick tick) {
    if (ticks.size() == MAX_TICKS) {
      throw new BadInputException(
          "a run takes at most " + MAX_TICKS + " ticks; replay a shorter period");
    }
    ticks.add(tick);
    ticksBySymbol.merge(tick.symbol(), 1, Integer::sum);
  }

  /** UTF-8, unless a byte order mark says UTF-16. */
  private static Reader open(Path file) throws IOException {
    byte[] start;
    InputStream in = Files.newInputStream(file);
    try {
      start = in.readNBytes(3);
    } catch (IOException e) {
      in.close();
      throw e;
    }
    String mark = HexFormat.of().formatHex(start);
    boolean utf16 = mark.startsWith("fffe") || mark.startsWith("feff");
    InputStream whole =
        mark.equals("efbbbf") ? in : new SequenceInputStream(new ByteArrayInputStream(start), in);
    return new BufferedReader(
        new InputStreamReader(whole, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
  }

  private static String peek(Reader text) throws IOException {
    StringBuilder head = new StringBuilder();
    text.mark(HEAD_CHARS + 1);
    for (int c = text.read(); c >= 0 && head.length() < HEAD_CHARS - 1; c = text.read()) {
      head.append((char) c);
    }
    text.reset();
    return head.toString();
  }
}
