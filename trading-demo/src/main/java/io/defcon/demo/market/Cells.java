package io.defcon.demo.market;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads single values, the same in every locale. Mistakes throw {@link BadInputException}. */
final class Cells {
  private static final int MAX_LENGTH = 40;
  private static final Pattern NUMBER =
      Pattern.compile("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?");
  private static final Pattern EPOCH =
      Pattern.compile("(\\d{9,10})(?:\\.(\\d{1,9}))?|(\\d{9,10})((?:\\d{3}){1,3})");
  private static final Pattern SYMBOL = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}\\x{FFFD}]{1,40}");
  private static final BigDecimal LOWEST_PRICE = new BigDecimal("1e-12");
  private static final BigDecimal HIGHEST_PRICE = new BigDecimal("1e12");

  /** These keep any run within the span of one simulation. */
  private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");

  private static final Instant LATEST = Instant.parse("2150-01-01T00:00:00Z");

  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][' ']")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[' '][XXX][XX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Cells() {}

  static String trim(String cell) {
    return cell.replace('\u00a0', ' ').strip();
  }

  /** ISO 8601, in UTC if it has no offset; or seconds to nanoseconds since 1970. */
  static Instant time(String cell) {
    Matcher epoch = EPOCH.matcher(cell);
    if (epoch.matches()) {
      int group = epoch.group(1) != null ? 1 : 3;
      String fraction = Objects.requireNonNullElse(epoch.group(group + 1), "") + "000000000";
      return inRange(
          Instant.ofEpochSecond(
              Long.parseLong(epoch.group(group)), Long.parseLong(fraction.substring(0, 9))));
    }
    try {
      TemporalAccessor parsed = ISO.parse(cell);
      LocalTime time =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      ZoneOffset offset =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
      return inRange(LocalDate.from(parsed).atTime(time).toInstant(offset));
    } catch (DateTimeException e) {
      throw bad(
          "time",
          cell,
          "write it as 2013-10-08T09:30:00.123-04:00, or as Unix time such as 1381239000.123");
    }
  }

  static Instant inRange(Instant time) {
    if (time.isBefore(EARLIEST) || !time.isBefore(LATEST)) {
      throw bad("time", time.toString(), "give one in the years 1900 to 2149");
    }
    return time;
  }

  static String symbol(String cell) {
    if (!SYMBOL.matcher(cell).matches()) {
      throw bad("symbol", cell, "give 1 to 40 printable characters, in UTF-8");
    }
    return fold(cell);
  }

  /** One spelling for symbols that differ only in case, width or how an accent is encoded. */
  static String fold(String symbol) {
    return Normalizer.normalize(symbol, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT);
  }

  /** A price that the file has multiplied by 10 to the power {@code digits}. */
  static BigDecimal price(String cell, int digits) {
    BigDecimal price = number(cell, "price").movePointLeft(digits);
    if (price.compareTo(LOWEST_PRICE) < 0 || price.compareTo(HIGHEST_PRICE) > 0) {
      throw bad("price", cell, "give one from 1e-12 to 1e12");
    }
    return price;
  }

  static BigDecimal number(String cell, String what) {
    if (cell.length() > MAX_LENGTH || !NUMBER.matcher(cell).matches()) {
      throw bad(
          what, cell, "write a number such as 1234.5, with no sign, unit or thousands separator");
    }
    return new BigDecimal(cell);
  }

  private static BadInputException bad(String what, String cell, String cure) {
    String shown = cell.length() > MAX_LENGTH ? cell.substring(0, MAX_LENGTH) + "..." : cell;
    return new BadInputException(
        "the "
            + what
            + (cell.isEmpty() ? " is missing; " : " '" + shown + "' cannot be used; ")
            + cure);
  }
}
