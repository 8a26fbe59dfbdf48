package io.defcon.demo.ticks;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * A time, with as much as its source said about it.
 *
 * @param instant where it falls in a replay; as if in UTC, when the offset is not known
 * @param offset the offset from UTC, if known
 * @param wholeDay whether the source gave only a date
 */
public record Moment(Instant instant, @Nullable ZoneOffset offset, boolean wholeDay) {
  /** An instant, to be shown in UTC. */
  public static Moment utc(Instant instant) {
    return new Moment(instant, ZoneOffset.UTC, false);
  }

  /** ISO 8601, with a time of day and an offset only where they are known. */
  @Override
  public String toString() {
    DateTimeFormatter format =
        wholeDay
            ? DateTimeFormatter.ISO_LOCAL_DATE
            : offset == null
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME;
    return format.format(instant.atOffset(offset == null ? ZoneOffset.UTC : offset));
  }
}
