package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.UnitThread;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the names of time zones the same whoever asked first. Woven code calls this.
 *
 * <p>The JDK makes up a missing name when it is first asked for, and takes a parent locale's if
 * that has been made up already. So before a unit can ask in some locale, all names are made up in
 * its parents, from the root down, and then in the locale itself. The JDK keeps them softly, so
 * that is done again whenever the collector has cleared them.
 */
public final class ZoneNames {
  /** Their names do not depend on any parent's. */
  private static final Set<Locale> COMPLETE = Set.of(Locale.ROOT, Locale.ENGLISH, Locale.US);

  /** The parents that CLDR puts in between, by language, from the top down. */
  private static final Map<String, List<String>> MORE_PARENTS =
      Map.of(
          "en", List.of("en", "en-001", "en-150", "en-IN"),
          "es", List.of("es", "es-419"),
          "pt", List.of("pt", "pt-PT"),
          "zh", List.of("zh", "zh-Hant", "zh-Hant-HK"),
          "hi", List.of("en", "en-001", "en-IN"),
          "ht", List.of("fr", "fr-HT"),
          "nb", List.of("no"),
          "nn", List.of("no"));

  /** In a format string, a zone's name alone or in a date. */
  private static final Pattern PRINTS_ZONE = Pattern.compile("[tT][Zc]");

  private static final Set<Locale> SETTLED = ConcurrentHashMap.newKeySet();

  /** A unit can make up locales without end. */
  private static final int MAX_SETTLED = 4_096;

  /** Never read, so that it is cleared no later than the names that were made after it. */
  private static @Nullable SoftReference<Object> canary;

  private static @Nullable Cleaner cleaner;

  private ZoneNames() {}

  /** Before a call that may look up a name in a locale. Gives that back. */
  public static @Nullable Locale settled(@Nullable Locale locale) {
    if (locale != null && !COMPLETE.contains(locale) && !SETTLED.contains(locale)) {
      CallbackMeter.reserve();
      // It takes up to a second, which must not count against whichever unit came first.
      UnitThread.runAndWait(ZoneNames.class, "defcon-zone-names", () -> settle(locale));
    }
    return locale;
  }

  /** The same before a call with a format string, which mostly has no zone. */
  public static void beforeFormat(@Nullable Locale locale, @Nullable String format) {
    if (locale != null
        && format != null
        && !COMPLETE.contains(locale)
        && PRINTS_ZONE.matcher(format).find()) {
      Locale unused = settled(locale);
    }
  }

  private static synchronized void settleAgain() {
    List<Locale> all = SETTLED.stream().sorted(Comparator.comparing(Locale::toString)).toList();
    SETTLED.clear();
    canary = null;
    all.forEach(ZoneNames::settle);
    System.getLogger("io.defcon")
        .log(
            System.Logger.Level.INFO,
            "The collector cleared the JDK's names of time zones, and they have been made up again."
                + " A unit that asked for one meanwhile could tell what other units had asked for.");
  }

  private static synchronized void settle(Locale locale) {
    if (canary == null) {
      Object watched = new Object();
      canary = new SoftReference<>(watched);
      cleaner = cleaner == null ? Cleaner.create() : cleaner;
      cleaner.register(watched, ZoneNames::settleAgain);
    }
    List<Locale> parents =
        new ArrayList<>(
            ResourceBundle.Control.getControl(ResourceBundle.Control.FORMAT_DEFAULT)
                .getCandidateLocales("", locale));
    Collections.reverse(parents);
    parents.addAll(
        1,
        MORE_PARENTS.getOrDefault(locale.getLanguage(), List.of()).stream()
            .map(Locale::forLanguageTag)
            .toList());
    parents.add(locale);
    if (SETTLED.size() > MAX_SETTLED) {
      SETTLED.clear();
    }
    for (Locale each : parents) {
      if (!SETTLED.contains(each)) {
        ZoneId.getAvailableZoneIds().stream()
            .filter(id -> !ZoneId.SHORT_IDS.containsKey(id))
            .sorted()
            .forEach(id -> TimeZone.getTimeZone(id).getDisplayName(each));
        SETTLED.add(each);
      }
    }
  }
}
