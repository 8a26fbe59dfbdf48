package io.defcon.demo.ticks.cells;

import io.defcon.demo.ticks.FileHints;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the date at the start of a cell. */
public final class DateParser {
  private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final String YEAR = "(?<y>\\d{4}|\\d\\d)(?!\\d)";
  private static final String NAME = "(?<m>[a-z]{3,9})\\.?";
  private static final String DAY = "(?<d>\\d\\d?)(?:st|nd|rd|th)?";

  /** Its groups are named as if the day came first. */
  private static final Pattern NUMERIC =
      Pattern.compile(WEEKDAY + "(?<d>\\d\\d?)(?<mark>[-/.]) ?(?<m>\\d\\d?)\\k<mark> ?" + YEAR);

  private static final List<Pattern> FORMS =
      List.of(
          Pattern.compile(
              WEEKDAY
                  + "(?<y>\\d{4})[-/.\\u5e74](?<m>\\d\\d?|[a-z]{3,9})[-/.\\u6708](?<d>\\d\\d?)(?!\\d)\\u65e5?"),
          Pattern.compile(
              "(?<y>(?:19|2[01])\\d\\d)(?<m>[01]\\d)(?<d>[0-3]\\d)(?:\\.0+$)?(?=\\D|$|(?:\\d{4}|\\d{6}|\\d{9})(?!\\d))"),
          NUMERIC,
          Pattern.compile(WEEKDAY + DAY + "[-/. ]{0,2}" + NAME + "[-/, ]{0,2}" + YEAR),
          Pattern.compile(WEEKDAY + NAME + "[-/ ]?" + DAY + "[-/, ]{1,2}" + YEAR));

  /** Two digits below this are a year of this century. */
  private static final int PIVOT = 60;

  /** A date, and what follows it in the cell. */
  record Found(LocalDate date, String rest) {}

  /** The three numbers of a date whose order its form does not show. */
  public record Numbers(int first, int second, int third, boolean shortYear, boolean dotted) {}

  private DateParser() {}

  static boolean begins(String cell) {
    return FORMS.stream().anyMatch(form -> form.matcher(cell).lookingAt());
  }

  /** What follows the date, or the whole cell if it has none. */
  public static String after(String cell) {
    return FORMS.stream()
        .map(form -> form.matcher(cell))
        .filter(Matcher::lookingAt)
        .findFirst()
        .map(date -> cell.substring(date.end()))
        .orElse(cell);
  }

  public static @Nullable Numbers numbers(String cell) {
    Matcher date = NUMERIC.matcher(cell);
    return date.lookingAt()
        ? new Numbers(
            Integer.parseInt(date.group("d")),
            Integer.parseInt(date.group("m")),
            Integer.parseInt(date.group("y")),
            date.group("y").length() == 2,
            date.group("mark").equals("."))
        : null;
  }

  /** Null if it has none. Throws {@link DateTimeException} for a day that does not exist. */
  static @Nullable Found find(String cell, Supplier<FileHints.DateOrder> order) {
    for (Pattern form : FORMS) {
      Matcher date = form.matcher(cell);
      if (date.lookingAt()) {
        String d = date.group("d");
        String m = date.group("m");
        String y = date.group("y");
        LocalDate day =
            switch (form.equals(NUMERIC) ? order.get() : FileHints.DateOrder.DMY) {
              case DMY -> of(y, m, d);
              case MDY -> of(y, d, m);
              case YMD -> of(d, m, y);
            };
        return new Found(day, cell.substring(date.end()));
      }
    }
    return null;
  }

  private static LocalDate of(String year, String month, String day) {
    int number = Integer.parseInt(year);
    return LocalDate.of(
        year.length() > 2 ? number : number + (number < PIVOT ? 2000 : 1900),
        month(month),
        Integer.parseInt(day));
  }

  private static Month month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Month.of(Integer.parseInt(text));
    }
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException(text));
  }
}
