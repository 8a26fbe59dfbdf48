package io.defcon.demo.files;

import io.defcon.demo.market.BadInputException;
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
record Series(@Nullable String symbol, int price, int bid, int ask, int size) {
  /** Those of a header that names prices: one, or one for each symbol as in AAPL.Close. */
  static List<Series> named(List<Heading> headings) {
    Series plain = of(headings, "", null);
    if (plain != null) {
      return List.of(plain);
    }
    List<Series> all =
        headings.stream()
            .filter(Heading::isPrice)
            .map(Heading::qualifier)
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

  Series unnamed() {
    return new Series(null, price, bid, ask, size);
  }

  private static @Nullable Series of(
      List<Heading> headings, String qualifier, @Nullable String symbol) {
    int price = first(headings, qualifier, Field.PRICE, Field.CLOSE);
    int bid = first(headings, qualifier, Field.BID);
    int ask = first(headings, qualifier, Field.ASK);
    price = price >= 0 || (bid >= 0 && ask >= 0) ? price : first(headings, qualifier, Field.MID);
    return price < 0 && (bid < 0 || ask < 0)
        ? null
        : new Series(symbol, price, bid, ask, size(headings, qualifier));
  }

  private static int first(List<Heading> headings, String qualifier, Field... fields) {
    for (Field field : fields) {
      Heading wanted = new Heading(field, qualifier);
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
  private static int size(List<Heading> headings, String qualifier) {
    int own = headings.indexOf(new Heading(Field.SIZE, qualifier));
    own = own >= 0 ? own : headings.indexOf(new Heading(Field.AMOUNT, qualifier));
    boolean alone =
        headings.stream()
            .filter(Heading::isPrice)
            .allMatch(heading -> heading.qualifier().equals(qualifier));
    return own >= 0 || !alone
        ? own
        : headings.stream().map(Heading::field).toList().indexOf(Field.SIZE);
  }
}
