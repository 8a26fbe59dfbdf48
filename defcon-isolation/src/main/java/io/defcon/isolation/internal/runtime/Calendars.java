package io.defcon.isolation.internal.runtime;

import java.text.Format;
import java.text.MessageFormat;
import java.text.SimpleDateFormat;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Calendars and date formats at the unit's time. The aspect and woven code call this. */
public final class Calendars {
  /** A two-digit year is taken to be in the century that began this many years ago. */
  private static final int YEARS_BACK = 80;

  private Calendars() {}

  /** With the defaults. */
  public static Calendar now() {
    return set(Calendar.getInstance());
  }

  /** In a zone. */
  public static Calendar now(TimeZone zone) {
    return set(Calendar.getInstance(zone));
  }

  /** For a locale. */
  public static Calendar now(Locale locale) {
    return set(Calendar.getInstance(locale));
  }

  /** With both. */
  public static Calendar now(TimeZone zone, Locale locale) {
    return set(Calendar.getInstance(zone, locale));
  }

  /** Overwrites the real time in a new format, and in those inside it. */
  public static void adjust(@Nullable Format format) {
    if (format instanceof SimpleDateFormat dates) {
      Calendar start = set(dates.getCalendar());
      start.add(Calendar.YEAR, -YEARS_BACK);
      dates.set2DigitYearStart(start.getTime());
    } else if (format instanceof MessageFormat message) {
      for (Format inner : message.getFormats()) {
        adjust(inner);
      }
    }
  }

  /** {@link MessageFormat#applyPattern}, which could fail after it had made some formats. */
  public static void applyPattern(MessageFormat message, String pattern) {
    CallbackMeter.reserve();
    MessageFormat unused = new MessageFormat(pattern, message.getLocale());
    message.applyPattern(pattern);
    adjust(message);
  }

  private static Calendar set(Calendar calendar) {
    calendar.setTimeInMillis(UnitServices.now().toEpochMilli());
    return calendar;
  }
}
