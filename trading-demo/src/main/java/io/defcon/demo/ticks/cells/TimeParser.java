package io.defcon.demo.ticks.cells;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.FileHints;
import io.defcon.demo.ticks.Moment;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times of one file. */
public final class TimeParser {
  private static final int MAX_CHARS = 100;
  private static final Pattern UNIX =
      Pattern.compile("(\\d{9,10})((?:\\d{3}){0,3})(?:[.,](\\d{1,9}))?");
  private static final Pattern GROUPED =
      Pattern.compile("\\d{1,3}([,. '])\\d{3}(?:\\1\\d{3}){1,5}");
  private static final Pattern SERIAL = Pattern.compile("\\d{5}(?:[.,]\\d+)?");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)[-T_D,:@ ]{0,3}(?<h>\\d\\d?(?=[:.])|\\d\\d|\\d(?= ?[ap]m))(?:[:.]?(?<m>\\d\\d)(?:[:.]?(?<s>\\d\\d)(?:[.,: ]?(?<f>\\d+))?)?)?(?: ?(?<half>[ap])\\.?m\\b\\.?)? ?(?<zone>\\D.*)?");
  private static final LocalDate SERIAL_EPOCH = LocalDate.of(1899, 12, 30);
  private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(Duration.ofDays(1).toMillis());

  /** These keep any run within the span of one simulation. */
  private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");

  private static final Instant LATEST = Instant.parse("2150-01-01T00:00:00Z");

  private final @Nullable ZoneId zone;
  private final Supplier<FileHints.DateOrder> order;

  /** Takes the zone of times that name none, and what to ask about a date such as 01/02/2024. */
  public TimeParser(@Nullable ZoneId zone, Supplier<FileHints.DateOrder> order) {
    this.zone = zone;
    this.order = order;
  }

  /** Whether the cell has the shape of a date, with or without a time of day. */
  public static boolean hasDate(String cell) {
    return cell.length() <= MAX_CHARS && (DateParser.begins(cell) || isUnix(cell));
  }

  public static boolean isUnix(String cell) {
    return UNIX.matcher(cell).matches() && !DateParser.begins(cell);
  }

  /** Whether the cell has the shape of a date and a time of day. */
  public static boolean isWhole(String cell) {
    return isUnix(cell) || (hasDate(cell) && !DateParser.after(cell).isEmpty());
  }

  /** Whether the cell is a time of day with colons, and has no date. */
  public static boolean isClock(String cell) {
    return cell.length() <= MAX_CHARS && cell.matches("\\d\\d?:\\d\\d.*");
  }

  /** Reads a date, with any time of day and zone after it, or a Unix time. */
  public Moment parse(String cell) {
    try {
      String text =
          cell.length() > MAX_CHARS
              ? ""
              : GROUPED.matcher(cell).matches() ? cell.replaceAll("\\D", "") : cell;
      DateParser.Found found = DateParser.find(text, order);
      return inRange(
          found == null
              ? unix(text)
              : found.rest().isEmpty() ? day(found.date()) : at(found.date(), found.rest()));
    } catch (DateTimeException e) {
      throw BadInputException.ofValue(
          "time",
          cell,
          SERIAL.matcher(cell).matches()
              ? "if that is a spreadsheet's count of days, call its column date with --columns"
              : "write it as 2013-10-08T09:30:00.123-04:00, or as Unix time such as 1381239000.123");
    }
  }

  /**
   * In a column of dates, five digits are a spreadsheet's count of days. Gives ISO 8601 for those.
   */
  public static String withoutSerial(String cell) {
    if (cell.length() > MAX_CHARS || !SERIAL.matcher(cell).matches()) {
      return cell;
    }
    long millis =
        new BigDecimal(cell.replace(',', '.'))
            .multiply(DAY_MILLIS)
            .setScale(0, RoundingMode.HALF_EVEN)
            .longValueExact();
    LocalDateTime time = SERIAL_EPOCH.atStartOfDay().plus(Duration.ofMillis(millis));
    return cell.length() == 5 ? time.toLocalDate().toString() : time.toString();
  }

  /** A time of day as a count of milliseconds. */
  public Moment sinceMidnight(LocalDate date, BigDecimal millis) {
    if (millis.signum() < 0 || millis.compareTo(DAY_MILLIS) >= 0) {
      throw BadInputException.ofValue(
          "time", millis.toString(), "give milliseconds since midnight");
    }
    return inRange(
        local(date.atStartOfDay().plusNanos(millis.movePointRight(6).longValue()), zone));
  }

  private static Moment unix(String cell) {
    Matcher unix = UNIX.matcher(cell);
    if (!unix.matches()) {
      throw new DateTimeException(cell);
    }
    return Moment.utc(
        Instant.ofEpochSecond(
            Long.parseLong(unix.group(1)),
            nanos(unix.group(2) + Objects.requireNonNullElse(unix.group(3), ""))));
  }

  private Moment day(LocalDate date) {
    Moment midnight = local(date.atStartOfDay(), zone);
    return new Moment(midnight.instant(), midnight.offset(), true);
  }

  private Moment at(LocalDate date, String rest) {
    Matcher clock = CLOCK.matcher(rest);
    if (!clock.matches()) {
      throw new DateTimeException(rest);
    }
    int hour = Integer.parseInt(clock.group("h"));
    String half = clock.group("half");
    if (half != null) {
      ChronoField.CLOCK_HOUR_OF_AMPM.checkValidValue(hour == 0 ? 12 : hour);
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    LocalTime time =
        LocalTime.of(
            hour == 24 ? 0 : hour,
            number(clock.group("m")),
            number(clock.group("s")),
            nanos(clock.group("f")));
    if (hour == 24 && !time.equals(LocalTime.MIDNIGHT)) {
      throw new DateTimeException(rest);
    }
    return local(date.plusDays(hour / 24).atTime(time), zone(clock.group("zone")));
  }

  private @Nullable ZoneId zone(@Nullable String text) {
    ZoneId named = text == null ? zone : ZoneParser.of(text);
    if (text == null || named != null) {
      return named;
    } else if (!text.matches("[A-Z]{2,5}")) {
      throw new DateTimeException(text);
    } else if (zone == null) {
      throw BadInputException.ofValue(
          "zone", text, "say which it is with --zone, such as --zone America/Chicago");
    }
    return zone;
  }

  private static Moment local(LocalDateTime time, @Nullable ZoneId zone) {
    ZonedDateTime zoned = time.atZone(zone == null ? ZoneOffset.UTC : zone);
    return new Moment(zoned.toInstant(), zone == null ? null : zoned.getOffset(), false);
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int nanos(@Nullable String fraction) {
    return fraction == null ? 0 : Integer.parseInt((fraction + "000000000").substring(0, 9));
  }

  private static Moment inRange(Moment time) {
    if (time.instant().isBefore(EARLIEST) || !time.instant().isBefore(LATEST)) {
      throw BadInputException.ofValue(
          "time", time.toString(), "give one in the years 1900 to 2149");
    }
    return time;
  }
}
