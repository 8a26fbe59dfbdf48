package io.defcon.demo.ticks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of files that cannot say it themselves. Each may be left out.
 *
 * @param zone the zone of times that have no offset
 * @param columns the columns' names, in order
 * @param dateOrder how to read a date such as 01/02/2024
 * @param decimal how to read a number such as 1,234
 * @param encoding the encoding of a file without a byte order mark
 */
public record FileHints(
    @Nullable ZoneId zone,
    List<String> columns,
    @Nullable DateOrder dateOrder,
    @Nullable Decimal decimal,
    Charset encoding) {
  /** None at all. */
  public static final FileHints NONE = new FileHints(null, List.of(), null, null, UTF_8);

  /** The order of day, month and year. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }

  /** The mark before a number's fraction. The other may group its thousands. */
  public enum Decimal {
    POINT,
    COMMA
  }
}
