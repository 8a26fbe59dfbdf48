package io.defcon.demo.ticks.cells;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers exactly, however they are grouped, and the same in every locale. */
public final class NumberParser {
  private static final int MAX_CHARS = 64;
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)[-.?\\u2013\\u2014]*|n[./]?[ad]\\.?|nan|<na>|null|none|nil|\\\\N|#N/A( N/A)?|#[A-Z/0]+[!?]");
  private static final String CURRENCY =
      "(?:[A-Z]{0,2}\\p{Sc}|[A-Z]{3}|kr\\.?|z\\u0142|Fr\\.|K\\u010d)";
  private static final Pattern DRESSED =
      Pattern.compile(
          "(?<sign>[-+\\u2212]?)"
              + CURRENCY
              + "? ?(?<digits>[.,]?\\d(?:[\\d.,]|[ '\\u2019](?=\\d))*+)(?<exponent>[eE][+-]?\\d{1,2})? ?(?<scale>[kKMB]?) ?"
              + CURRENCY
              + "?");
  private static final Pattern POINT = form("\\.", ",");
  private static final Pattern COMMA = form(",", "\\.");

  private NumberParser() {}

  /** Thousands in threes, or in the Indian way. */
  private static Pattern form(String mark, String other) {
    String group = "[ '\\u2019" + other + "]";
    return Pattern.compile(
        "(?:\\d*|[1-9]\\d{0,2}(?:"
            + group
            + "\\d{3})+|[1-9]\\d?(?:"
            + group
            + "\\d\\d)+"
            + group
            + "\\d{3})(?:"
            + mark
            + "\\d*)?");
  }

  /** Whether the cell is one of the ways to say that there is no value. */
  public static boolean isMissing(String cell) {
    return cell.isEmpty()
        || (!Character.isDigit(cell.charAt(0)) && MISSING.matcher(cell).matches());
  }

  public static boolean isNumber(String cell) {
    return cell.length() <= MAX_CHARS && DRESSED.matcher(cell).matches();
  }

  /** The decimal marks that the cell could have been written with. */
  public static Set<FileHints.Decimal> readings(String cell) {
    Matcher parts = DRESSED.matcher(cell);
    Set<FileHints.Decimal> readings = EnumSet.noneOf(FileHints.Decimal.class);
    if (cell.length() <= MAX_CHARS && parts.matches()) {
      for (FileHints.Decimal decimal : FileHints.Decimal.values()) {
        if (fits(parts.group("digits"), decimal)) {
          readings.add(decimal);
        }
      }
    }
    return readings;
  }

  private static boolean fits(String digits, FileHints.Decimal decimal) {
    return (decimal == FileHints.Decimal.POINT ? POINT : COMMA).matcher(digits).matches();
  }

  /** The value. {@code doubt} is asked only about a cell such as 1,234, which has two. */
  public static BigDecimal parse(
      String cell, String what, Function<String, FileHints.Decimal> doubt) {
    if (isPlain(cell)) {
      return new BigDecimal(cell);
    }
    Set<FileHints.Decimal> readings = readings(cell);
    Matcher parts = DRESSED.matcher(cell);
    if (readings.isEmpty() || !parts.matches()) {
      throw BadInputException.ofValue(
          what, cell, "write a number such as 1234.5, or leave the cell empty");
    }
    String digits = parts.group("digits");
    boolean marked = digits.indexOf('.') >= 0 || digits.indexOf(',') >= 0;
    FileHints.Decimal decimal =
        readings.size() > 1 && marked ? doubt.apply(cell) : readings.iterator().next();
    String plain =
        decimal == FileHints.Decimal.POINT
            ? digits.replaceAll("[^\\d.]", "")
            : digits.replaceAll("[^\\d,]", "").replace(',', '.');
    BigDecimal value =
        new BigDecimal(plain + Objects.requireNonNullElse(parts.group("exponent"), ""));
    String scale = parts.group("scale").toUpperCase(Locale.ROOT);
    value = scale.isEmpty() ? value : value.movePointRight(3 + 3 * "KMB".indexOf(scale));
    return parts.group("sign").isEmpty() || parts.group("sign").equals("+")
        ? value
        : value.negate();
  }

  /** Digits, with at most one point that cannot be grouping thousands. Most cells are. */
  private static boolean isPlain(String cell) {
    int point = cell.indexOf('.');
    for (int i = 0; i < cell.length(); i++) {
      if (i != point && (cell.charAt(i) < '0' || cell.charAt(i) > '9')) {
        return false;
      }
    }
    return !cell.isEmpty()
        && cell.length() <= MAX_CHARS
        && point != 0
        && (point < 0 || point > 3 || point != cell.length() - 4);
  }
}
