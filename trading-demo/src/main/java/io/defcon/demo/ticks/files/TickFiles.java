package io.defcon.demo.ticks.files;

import static java.util.Objects.requireNonNull;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Tick;
import io.defcon.demo.ticks.table.BadRowException;
import io.defcon.demo.ticks.table.TableSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The ticks of some files, in time order. Equal times keep the order of their files and rows. Every
 * row is checked before the first tick is given out.
 */
public final class TickFiles implements Iterable<Tick>, Closeable {
  private static final int MAX_SYMBOLS = 50_000;
  private static final int TICKS_IN_MEMORY = 16_384;
  private static final int SYMBOLS_SHOWN = 10;

  private final TickSorter sorter = new TickSorter(TICKS_IN_MEMORY);
  private final Map<String, long[]> ticksBySymbol = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private final FileHints hints;
  private long count;
  private boolean someHaveOffsets;
  private boolean someLackOffsets;

  private interface Step<T> {
    T run() throws IOException;
  }

  private TickFiles(FileHints hints) {
    this.hints = hints;
  }

  /** Reads the files, or throws {@link BadInputException} with the file, line, cause and cure. */
  public static TickFiles read(List<Path> files, FileHints hints) throws IOException {
    TickFiles all = new TickFiles(hints);
    List<Closeable> held = new ArrayList<>(List.of(all));
    try {
      List<TableSource> sources = new ArrayList<>();
      files.forEach(file -> sources.addAll(in(file.toString(), () -> TableSource.in(file, held))));
      // Names are for the files that need them. If none does, they are meant to outrank the
      // headers.
      boolean forAll = !hints.columns().isEmpty() && sources.stream().allMatch(all::namesItsPrices);
      for (TableSource source : sources) {
        all.read(
            source,
            hints.columns().isEmpty() || (!forAll && all.namesItsPrices(source))
                ? List.of()
                : hints.columns());
      }
      held.remove(all);
      return all;
    } finally {
      for (Closeable resource : held) {
        resource.close();
      }
    }
  }

  private boolean namesItsPrices(TableSource source) {
    try {
      return TableReader.open(source, hints, List.of()).namesItsPrices();
    } catch (BadRowException | IOException | UncheckedIOException e) {
      return false;
    }
  }

  private void read(TableSource source, List<String> names) {
    long skipped = in(source.label(), () -> TableReader.open(source, hints, names).read(this::add));
    if (skipped > 0) {
      notes.add(
          String.format(
              Locale.ROOT,
              "Skipped %,d %s without a price in %s",
              skipped,
              skipped == 1 ? "row" : "rows",
              BadInputException.printable(source.label())));
    }
  }

  private static <T> T in(String file, Step<T> step) {
    try {
      return step.run();
    } catch (BadRowException e) {
      throw new BadInputException(file + ":" + e.getMessage());
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": there is no such file; check its name");
    } catch (IOException | UncheckedIOException e) {
      Throwable cause =
          e instanceof UncheckedIOException wrapper ? requireNonNull(wrapper.getCause()) : e;
      String reason =
          cause instanceof AccessDeniedException
              ? "permission denied"
              : Objects.requireNonNullElse(cause.getMessage(), "it is cut short");
      throw new BadInputException(
          file + ": it cannot be read (" + reason + "); give a whole, readable file");
    }
  }

  private void add(Tick tick) {
    ticksBySymbol.computeIfAbsent(tick.symbol(), symbol -> new long[1])[0]++;
    if (ticksBySymbol.size() > MAX_SYMBOLS) {
      throw new BadInputException(
          "there are over " + MAX_SYMBOLS + " symbols; check which column holds them");
    }
    someHaveOffsets |= tick.moment().offset() != null;
    someLackOffsets |= tick.moment().offset() == null;
    count++;
    sorter.add(tick);
  }

  @Override
  public Iterator<Tick> iterator() {
    return sorter.sorted();
  }

  /** How many ticks there are. */
  public long count() {
    return count;
  }

  /** In the order that they first appear in the files. */
  public List<String> symbols() {
    return List.copyOf(ticksBySymbol.keySet());
  }

  /** Lines for the user. The rarest symbols come first, since a misspelt one is rare. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>(notes);
    if (someHaveOffsets && someLackOffsets) {
      lines.add(
          "Some times have no offset, and are ordered among the rest as if in UTC; --zone says otherwise");
    }
    lines.add(
        ticksBySymbol.entrySet().stream()
            .sorted(Comparator.comparingLong(entry -> entry.getValue()[0]))
            .limit(SYMBOLS_SHOWN)
            .map(
                entry ->
                    String.format(Locale.ROOT, "%,d of %s", entry.getValue()[0], entry.getKey()))
            .collect(
                Collectors.joining(
                    ", ", "Ticks read: ", ticksBySymbol.size() > SYMBOLS_SHOWN ? ", ..." : "")));
    return lines;
  }

  @Override
  public void close() throws IOException {
    sorter.close();
  }
}
