package io.defcon.demo.ticks.table;

import io.defcon.demo.ticks.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The columns that give one price in each row. A column that is not there is -1.
 *
 * @param symbol what the header calls it, if the rows and the file's name do not
 * @param price the trade price, the close or the middle
 * @param bid used with the ask where there is no price
 * @param ask see bid
 * @param size how many were traded
 */
public record PriceSeries(@Nullable String symbol, int price, int bid, int ask, int size) {
  /** Those of a header that names prices: one, or one for each symbol as in AAPL.Close. */
  static List<PriceSeries> named(List<ColumnHeading> headings) {
    PriceSeries plain = of(headings, "", null);
    if (plain != null) {
      return List.of(plain);
    }
    List<PriceSeries> all =
        headings.stream()
            .filter(ColumnHeading::isPrice)
            .map(ColumnHeading::qualifier)
            .distinct()
            .filter(name -> !name.isEmpty())
            .map(name -> of(headings, name, name))
            .filter(Objects::nonNull)
            .toList();
    // A lone "Execution price" is not the price of Execution.
    return all.size() == 1 && !String.valueOf(all.get(0).symbol).matches("\\P{Ll}+")
        ? List.of(all.get(0).unnamed())
        : all;
  }

  PriceSeries unnamed() {
    return new PriceSeries(null, price, bid, ask, size);
  }

  private static @Nullable PriceSeries of(
      List<ColumnHeading> headings, String qualifier, @Nullable String symbol) {
    int price = first(headings, qualifier, ColumnKind.PRICE, ColumnKind.CLOSE);
    int bid = first(headings, qualifier, ColumnKind.BID);
    int ask = first(headings, qualifier, ColumnKind.ASK);
    price =
        price >= 0 || (bid >= 0 && ask >= 0) ? price : first(headings, qualifier, ColumnKind.MID);
    return price < 0 && (bid < 0 || ask < 0)
        ? null
        : new PriceSeries(symbol, price, bid, ask, size(headings, qualifier));
  }

  private static int first(List<ColumnHeading> headings, String qualifier, ColumnKind... fields) {
    for (ColumnKind field : fields) {
      ColumnHeading wanted = new ColumnHeading(field, qualifier);
      int column = headings.indexOf(wanted);
      if (column != headings.lastIndexOf(wanted)) {
        throw new BadInputException(
            "two columns could be the "
                + field.name().toLowerCase(Locale.ROOT)
                + "; name all the columns with --columns, and write - for those to leave out");
      } else if (column >= 0) {
        return column;
      }
    }
    return -1;
  }

  /** Its own size column, or else one such as "Volume BTC" that no other series has a claim on. */
  private static int size(List<ColumnHeading> headings, String qualifier) {
    int own = headings.indexOf(new ColumnHeading(ColumnKind.SIZE, qualifier));
    own = own >= 0 ? own : headings.indexOf(new ColumnHeading(ColumnKind.AMOUNT, qualifier));
    boolean alone =
        headings.stream()
            .filter(ColumnHeading::isPrice)
            .allMatch(heading -> heading.qualifier().equals(qualifier));
    return own >= 0 || !alone
        ? own
        : headings.stream().map(ColumnHeading::field).toList().indexOf(ColumnKind.SIZE);
  }
}
