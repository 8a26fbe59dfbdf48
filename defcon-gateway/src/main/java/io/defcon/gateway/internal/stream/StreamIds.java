package io.defcon.gateway.internal.stream;

import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a stream's messages are named, so that a client can say which it had last. An id ends in a
 * count of the client's own matches. What comes before that is random, so an id of another client,
 * another stream or an earlier run names no place here.
 *
 * @param ofAll whether the stream carries all of a client's subscriptions
 */
public record StreamIds(String prefix, boolean ofAll) {
  /** For a stream whose address names its subscription. */
  public static final StreamIds SEQ = new StreamIds("", false);

  public static final Pattern COUNT = Pattern.compile("[0-9]{1,18}");

  /** A place that no stream reaches. */
  private static final long NEVER = 999_999_999_999_999_999L;

  private static final char SEPARATOR = '.';

  static StreamIds newForAll() {
    return new StreamIds(UUID.randomUUID().toString() + SEPARATOR, true);
  }

  /** For a subscription that only these ids lead back to. */
  static StreamIds forOwn(String subscription) {
    return new StreamIds(subscription + SEPARATOR, false);
  }

  /** The subscription of an id from {@link #forOwn}. */
  static String subscriptionIn(String id) {
    return id.substring(0, Math.max(0, id.indexOf(SEPARATOR)));
  }

  public @Nullable String of(StreamMessage message) {
    long place = ofAll ? message.position() : message.seq();
    return place == StreamMessage.NOWHERE ? null : prefix + place;
  }

  /** {@link StreamMessage#NOWHERE} for an empty id, and a place in the future for a strange one. */
  long placeOf(String id) {
    if (id.isEmpty()) {
      return StreamMessage.NOWHERE;
    }
    String count = id.startsWith(prefix) ? id.substring(prefix.length()) : "";
    return COUNT.matcher(count).matches() ? Long.parseLong(count) : NEVER;
  }
}
