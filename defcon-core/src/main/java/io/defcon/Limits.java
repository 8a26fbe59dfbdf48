package io.defcon;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values for some of the {@link Limit}s. Immutable. What a deployment leaves unset comes from the
 * runtime, and what the runtime leaves unset has its default.
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class Limits {
  private static final Limits DEFAULTS = new Limits(new EnumMap<>(Limit.class));

  /** Combining n sets makes up to 2 to the n candidates. */
  private static final int MOST_SECRECY_SETS = 12;

  /** The JVM has no longer string or array. */
  private static final int MOST_VALUE_MIB = 2_048;

  private final Map<Limit, Object> values;

  private Limits(Map<Limit, Object> values) {
    this.values = values;
  }

  /** Limits with nothing set. */
  public static Limits defaults() {
    return DEFAULTS;
  }

  /** A copy with one count set. */
  public Limits with(Limit limit, int count) {
    int least = limit == Limit.DESCENDANTS || limit == Limit.PULL_THREADS ? 0 : 1;
    int most =
        switch (limit) {
          case MANAGED_SECRECY_SETS -> MOST_SECRECY_SETS;
          case VALUE_MIB -> MOST_VALUE_MIB;
          default -> Integer.MAX_VALUE;
        };
    if (count < least || count > most) {
      throw new IllegalArgumentException(
          limit + " must be from " + least + " to " + most + ", not " + count + ".");
    }
    return set(limit, count);
  }

  /** A copy with one time set. */
  public Limits with(Limit limit, Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(limit + " must be zero or more, not " + time + ".");
    }
    return set(limit, time);
  }

  /** These limits, with those of {@code fallback} where these set none. */
  public Limits orElse(Limits fallback) {
    Map<Limit, Object> merged = new EnumMap<>(fallback.values);
    merged.putAll(values);
    return new Limits(merged);
  }

  /** The value of a limit that is a count. */
  public int count(Limit limit) {
    checkKind(limit, Integer.class);
    return (Integer) values.getOrDefault(limit, limit.standard);
  }

  /** The value of a limit that is a time. */
  public Duration time(Limit limit) {
    checkKind(limit, Duration.class);
    return (Duration) values.getOrDefault(limit, limit.standard);
  }

  void checkFitsDeployment() {
    for (Limit limit :
        List.of(Limit.SOFT_BACKLOG, Limit.HARD_BACKLOG, Limit.RETAINED_EVENTS, Limit.DRAIN_TIME)) {
      if (values.containsKey(limit)) {
        throw new IllegalArgumentException(
            limit + " is shared by all deployments. Set it on the runtime's builder.");
      }
    }
  }

  private Limits set(Limit limit, Object value) {
    checkKind(limit, value.getClass());
    Map<Limit, Object> changed = new EnumMap<>(values);
    changed.put(limit, value);
    return new Limits(changed);
  }

  private static void checkKind(Limit limit, Class<?> kind) {
    if (!kind.isInstance(limit.standard)) {
      throw new IllegalArgumentException(
          limit
              + (kind == Duration.class ? " is a count, not a time." : " is a time, not a count."));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Limits that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return "Limits" + values;
  }
}
