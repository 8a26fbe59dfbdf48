package io.defcon.demo.files;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes one name for each column out of the rows of text above a table. */
final class Header {
  private static final int MOST_ROWS = 4;

  private Header() {}

  /** The rows may also be titles, units, or the symbols that the names belong to. */
  static List<String> names(List<Row> above) {
    List<Row> rows = above.subList(Math.max(0, above.size() - MOST_ROWS), above.size());
    Comparator<Row> bySense =
        Comparator.comparingLong(Header::knownNames).thenComparingInt(row -> row.cells().size());
    Row main = rows.stream().max(bySense.thenComparingLong(row -> -row.line())).orElseThrow();
    List<Row> others = rows.stream().filter(row -> row.line() != main.line()).toList();
    List<String> names = new ArrayList<>(withLettersSpelledOut(main.cells()));
    if (names.stream().noneMatch(name -> Heading.of(name).isTime())) {
      others.stream()
          .filter(row -> Heading.of(row.cell(0)).isTime())
          .forEach(row -> names.set(0, row.cell(0)));
    }
    List<Heading> prices = names.stream().map(Heading::of).filter(Heading::isPrice).toList();
    boolean repeated = Set.copyOf(prices).size() < prices.size();
    Stream<Row> labelled =
        others.stream()
            .filter(
                row ->
                    Field.named(row.cell(0)) == Field.SYMBOL
                        && (repeated || row.cells().stream().skip(1).distinct().count() == 1));
    Stream<Row> adjacent =
        others.stream()
            .filter(
                row ->
                    repeated && row.cells().size() > 1 && Math.abs(row.line() - main.line()) == 1);
    Stream.concat(labelled, adjacent).findFirst().ifPresent(row -> qualify(names, row));
    return names;
  }

  private static long knownNames(Row row) {
    return withLettersSpelledOut(row.cells()).stream()
        .filter(cell -> Heading.of(cell).field() != null)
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
  private static void qualify(List<String> names, Row qualifiers) {
    String qualifier = "";
    for (int column = 1; column < names.size(); column++) {
      qualifier = qualifiers.cell(column).isEmpty() ? qualifier : qualifiers.cell(column);
      Heading heading = Heading.of(names.get(column));
      if (!qualifier.isEmpty() && !heading.isTime() && heading.field() != Field.SYMBOL) {
        names.set(column, qualifier + "|" + names.get(column));
      }
    }
  }
}
