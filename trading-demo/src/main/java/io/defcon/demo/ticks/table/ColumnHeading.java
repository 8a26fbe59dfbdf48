package io.defcon.demo.ticks.table;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a column's name says.
 *
 * @param field what it holds, if the name is a known one
 * @param qualifier the rest of a name such as AAPL.Close, which may be a symbol
 */
public record ColumnHeading(@Nullable ColumnKind field, String qualifier) {
  private static final int MAX_CHARS = 100;
  private static final ColumnHeading UNKNOWN = new ColumnHeading(null, "");
  private static final Pattern REMARK = Pattern.compile("(?<=\\S) ?(\\(.*\\)|\\[.*])");
  private static final Pattern BREAK = Pattern.compile("[\\s._:|/-]+");
  private static final Pattern UNIT =
      Pattern.compile(
          "(?i)utc|gmt|e[sd]?t|cet|local|[mun]?s|sec(onds)?|millis|micros|nanos|iso|(in )?(usd|eur|gbp|jpy|chf)");

  /** Words that make a price some other price. */
  private static final Pattern NOT_THE_PRICE =
      Pattern.compile(
          "(?i)(.*[^a-z])?(adj|adjusted|prev|previous|prior|change|chg|avg|average|limit|stop|strike|target|open|high|low|bid|ask|tick|quote|taker)([^a-z].*)?|.*%.*");

  public static ColumnHeading of(String cell) {
    if (cell.length() > MAX_CHARS) {
      return UNKNOWN;
    }
    String name = REMARK.matcher(cell).replaceAll("");
    ColumnKind whole = ColumnKind.named(name);
    if (whole != null) {
      return new ColumnHeading(
          whole.isPrice() && cell.matches("(?is).*(adj|%).*") ? ColumnKind.BAR : whole, "");
    }
    for (MatchResult gap : BREAK.matcher(name).results().toList()) {
      String before = name.substring(0, gap.start());
      String after = name.substring(gap.end());
      ColumnHeading heading =
          ColumnKind.named(after) != null
              ? qualified(ColumnKind.named(after), before)
              : qualified(ColumnKind.named(before), after);
      if (heading.field != null) {
        return heading;
      }
    }
    return UNKNOWN;
  }

  private static ColumnHeading qualified(@Nullable ColumnKind field, String qualifier) {
    if (field == null) {
      return UNKNOWN;
    } else if (UNIT.matcher(qualifier).matches()) {
      return new ColumnHeading(field, "");
    }
    return NOT_THE_PRICE.matcher(qualifier).matches()
        ? new ColumnHeading(ColumnKind.BAR, "")
        : new ColumnHeading(field, qualifier);
  }

  boolean isTime() {
    return field != null && field.isTime();
  }

  public boolean isPrice() {
    return field != null && field.isPrice();
  }
}
