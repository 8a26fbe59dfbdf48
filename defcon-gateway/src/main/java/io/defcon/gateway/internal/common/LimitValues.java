package io.defcon.gateway.internal.common;

import io.defcon.gateway.GatewayLimit;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of each limit in one gateway. Immutable. */
public final class LimitValues {
  private static final int MOST = 1_000_000_000;

  private record Range(int byDefault, int most) {}

  private final int[] values;

  public LimitValues(Map<GatewayLimit, Integer> changed) {
    values =
        Stream.of(GatewayLimit.values())
            .mapToInt(limit -> changed.getOrDefault(limit, rangeOf(limit).byDefault))
            .toArray();
  }

  private static Range rangeOf(GatewayLimit limit) {
    return switch (limit) {
      case BODY_BYTES -> new Range(8 << 20, 256 << 20);
      case EVENT_BYTES -> new Range(512 << 10, 64 << 20);
      case BATCH_EVENTS -> new Range(10_000, MOST);
      case BODY_VALUES -> new Range(1_000_000, MOST);
      case NESTING -> new Range(32, 64);
      case CONSTRAINTS -> new Range(1_000, 10_000);
      case SELECTOR_CHARACTERS -> new Range(8_192, 65_536);
      case REQUESTS_PER_SECOND -> new Range(100_000, MOST);
      case EVENTS_PER_SECOND -> new Range(500_000, MOST);
      case BYTES_IN_FLIGHT -> new Range(64 << 20, MOST);
      case SUBSCRIPTIONS -> new Range(10_000, MOST);
      case SUBSCRIPTION_BYTES -> new Range(128 << 20, MOST);
      case POLICIES -> new Range(10_000, MOST);
      case STREAMS -> new Range(1_000, MOST);
      case STREAMS_PER_SUBSCRIPTION -> new Range(32, MOST);
      case BACKLOG_BYTES -> new Range(64 << 20, MOST);
      case TOTAL_BACKLOG_BYTES ->
          new Range((int) Math.min(MOST, Runtime.getRuntime().maxMemory() / 4), MOST);
      case CONNECTIONS -> new Range(10_000, MOST);
      case RESUME_BYTES -> new Range(16 << 20, MOST);
    };
  }

  /** Gives the value, or throws {@link IllegalArgumentException} if the limit cannot have it. */
  public static int checked(GatewayLimit limit, int value) {
    int most = rangeOf(limit).most;
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(
          spelling(limit) + " is from 1 to " + most + ", not " + value);
    }
    return value;
  }

  /** As a deployment file and a response write it. */
  public static String spelling(GatewayLimit limit) {
    return limit.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** For what was stored, which a limit that has been lowered since must not lock away. */
  public static LimitValues widest() {
    return new LimitValues(
        Stream.of(GatewayLimit.values())
            .collect(Collectors.toMap(limit -> limit, limit -> rangeOf(limit).most)));
  }

  @SuppressWarnings("EnumOrdinal") // The array never leaves this object.
  public int of(GatewayLimit limit) {
    return values[limit.ordinal()];
  }

  /** Throws a 413 if the amount is over the limit. */
  public void checkSize(GatewayLimit limit, long amount, String what, String cure) {
    if (amount > of(limit)) {
      throw past(413, limit, what, cure);
    }
  }

  /** {@code what} has a {@code %,d} for the limit's value. */
  public HttpProblem past(int status, GatewayLimit limit, String what, String cure) {
    return new HttpProblem(status, String.format(Locale.ROOT, what, of(limit)) + " " + cure)
        .with("limit", spelling(limit));
  }
}
