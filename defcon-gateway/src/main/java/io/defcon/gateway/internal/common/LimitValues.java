package io.defcon.gateway.internal.common;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of each limit in one gateway. Immutable. */
public final class LimitValues {
  private final int[] values;

  public LimitValues(Map<LimitKey, Integer> changed) {
    values =
        Stream.of(LimitKey.values())
            .mapToInt(limit -> changed.getOrDefault(limit, limit.byDefault))
            .toArray();
  }

  /** For what was stored, which a limit that has been lowered since must not lock away. */
  public static LimitValues widest() {
    return new LimitValues(
        Stream.of(LimitKey.values())
            .collect(Collectors.toMap(limit -> limit, limit -> limit.most)));
  }

  @SuppressWarnings("EnumOrdinal") // The array never leaves this object.
  public int of(LimitKey limit) {
    return values[limit.ordinal()];
  }

  /** Throws a 413 if the amount is over the limit. */
  public void checkSize(LimitKey limit, long amount, String what, String cure) {
    if (amount > of(limit)) {
      throw past(413, limit, what, cure);
    }
  }

  /** {@code what} has a {@code %,d} for the limit's value. */
  public HttpProblem past(int status, LimitKey limit, String what, String cure) {
    return new HttpProblem(status, String.format(Locale.ROOT, what, of(limit)) + " " + cure)
        .with("limit", limit.spelling());
  }
}
