package io.defcon.gateway;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of each {@link GatewayLimit} in one gateway. Immutable. */
final class Caps {
  private final int[] values;

  Caps(Map<GatewayLimit, Integer> changed) {
    values =
        Stream.of(GatewayLimit.values())
            .mapToInt(limit -> changed.getOrDefault(limit, limit.byDefault))
            .toArray();
  }

  /** For what was stored, which a limit that has been lowered since must not lock away. */
  static Caps widest() {
    return new Caps(
        Stream.of(GatewayLimit.values())
            .collect(Collectors.toMap(limit -> limit, limit -> limit.most)));
  }

  @SuppressWarnings("EnumOrdinal") // The array never leaves this object.
  int of(GatewayLimit limit) {
    return values[limit.ordinal()];
  }

  /** Throws a 413 if the amount is over the limit. */
  void checkSize(GatewayLimit limit, long amount, String what, String cure) {
    if (amount > of(limit)) {
      throw past(413, limit, what, cure);
    }
  }

  /** {@code what} has a {@code %,d} for the limit's value. */
  Problem past(int status, GatewayLimit limit, String what, String cure) {
    return new Problem(status, String.format(Locale.ROOT, what, of(limit)) + " " + cure)
        .with("limit", limit.spelling());
  }
}
