package io.defcon.demo.ticks.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes one name for each column out of the rows of text above a table. */
final class HeaderRows {
  private static final int MOST_ROWS = 4;

  private HeaderRows() {}

  /** The rows may also be titles, units, or the symbols that the names belong to. */
  static List<String> names(List<TableRow> above) {
    List<TableRow> rows = above.subList(Math.max(0, above.size() - MOST_ROWS), above.size());
    Comparator<TableRow> bySense =
        Comparator.comparingLong(HeaderRows::knownNames)
            .thenComparingInt(row -> row.cells().size());
    TableRow main = rows.stream().max(bySense.thenComparingLong(row -> -row.line())).orElseThrow();
    List<TableRow> others = rows.stream().filter(row -> row.line() != main.line()).toList();
    List<String> names = new ArrayList<>(withLettersSpelledOut(main.cells()));
    if (names.stream().noneMatch(name -> ColumnHeading.of(name).isTime())) {
      others.stream()
          .filter(row -> ColumnHeading.of(row.cell(0)).isTime())
          .forEach(row -> names.set(0, row.cell(0)));
    }
    List<ColumnHeading> prices =
        names.stream().map(ColumnHeading::of).filter(ColumnHeading::isPrice).toList();
    boolean repeated = Set.copyOf(prices).size() < prices.size();
    Stream<TableRow> labelled =
        others.stream()
            .filter(
                row ->
                    ColumnKind.named(row.cell(0)) == ColumnKind.SYMBOL
                        && (repeated || row.cells().stream().skip(1).distinct().count() == 1));
    Stream<TableRow> adjacent =
        others.stream()
            .filter(
                row ->
                    repeated && row.cells().size() > 1 && Math.abs(row.line() - main.line()) == 1);
    Stream.concat(labelled, adjacent).findFirst().ifPresent(row -> qualify(names, row));
    return names;
  }

  private static long knownNames(TableRow row) {
    return withLettersSpelledOut(row.cells()).stream()
        .filter(cell -> ColumnHeading.of(cell).field() != null)
        .count();
  }

  /** One letter is a symbol, unless O, H, L and C are all there. */
  private static List<String> withLettersSpelledOut(List<String> names) {
    Map<String, String> words =
        Map.of("t", "time", "o", "open", "h", "high", "l", "low", "c", "close", "v", "volume");
    List<String> lower = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    return lower.containsAll(List.of("o", "h", "l", "c"))
        ? names.stream()
            .map(name -> words.getOrDefault(name.toLowerCase(Locale.ROOT), name))
            .toList()
        : names;
  }

  /** An empty cell goes on from the one before, as merged cells do when they are saved. */
  private static void qualify(List<String> names, TableRow qualifiers) {
    String qualifier = "";
    for (int column = 1; column < names.size(); column++) {
      qualifier = qualifiers.cell(column).isEmpty() ? qualifier : qualifiers.cell(column);
      ColumnHeading heading = ColumnHeading.of(names.get(column));
      if (!qualifier.isEmpty() && !heading.isTime() && heading.field() != ColumnKind.SYMBOL) {
        names.set(column, qualifier + "|" + names.get(column));
      }
    }
  }
}
