package io.defcon.isolation.internal.runtime;

import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;

/** The forms of {@link Calendar#getInstance}, at the unit's time. The aspect calls this. */
public final class Calendars {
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

  private static Calendar set(Calendar calendar) {
    calendar.setTimeInMillis(Services.now().toEpochMilli());
    return calendar;
  }
}
