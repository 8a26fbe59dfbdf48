package io.defcon.demo.ticks.cells;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads offsets and the names of zones. */
public final class ZoneParser {
  private static final Pattern OFFSET =
      Pattern.compile(
          "(?i)(?:Z|UTC|GMT)|(?:UTC|GMT)? ?([+-])(\\d\\d?)(?::?(\\d\\d))?(?: ?\\[.*]| \\(.*\\)| [A-Z]{3,4})?");
  private static final Pattern IN_HEADING =
      Pattern.compile(
          "(?i)(?<![a-z])(?:(?:UTC|GMT)(?: ?[+-][\\d:]+)?|[a-z]+/[a-z_/]+|[a-z]{2,4})(?![a-z])");

  /** Abbreviations that mean one thing only. CST, IST and BST do not. */
  private static final Map<String, String> NAMES =
      Map.ofEntries(
          Map.entry("ET", "America/New_York"),
          Map.entry("EST", "-05:00"),
          Map.entry("EDT", "-04:00"),
          Map.entry("CDT", "-05:00"),
          Map.entry("PST", "-08:00"),
          Map.entry("PDT", "-07:00"),
          Map.entry("CET", "CET"),
          Map.entry("CEST", "+02:00"),
          Map.entry("EET", "EET"),
          Map.entry("EEST", "+03:00"),
          Map.entry("MSK", "Europe/Moscow"),
          Map.entry("JST", "+09:00"),
          Map.entry("HKT", "+08:00"),
          Map.entry("SGT", "+08:00"));

  private ZoneParser() {}

  /** Null if the text is not an offset or a zone for certain. */
  static @Nullable ZoneId of(String text) {
    Matcher offset = OFFSET.matcher(text);
    try {
      if (!offset.matches()) {
        String id = text.contains("/") ? text.replaceAll("[\\[\\]]", "") : NAMES.get(text);
        return id == null ? null : ZoneId.of(id);
      } else if (offset.group(1) == null) {
        return ZoneOffset.UTC;
      }
      int sign = offset.group(1).equals("-") ? -1 : 1;
      return ZoneOffset.ofHoursMinutes(
          sign * Integer.parseInt(offset.group(2)),
          offset.group(3) == null ? 0 : sign * Integer.parseInt(offset.group(3)));
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** The zone in a heading such as "Gmt time" or "Time (Europe/Paris)", if there is one. */
  public static @Nullable ZoneId inHeading(String heading) {
    return IN_HEADING
        .matcher(heading)
        .results()
        .map(word -> of(word.group()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
