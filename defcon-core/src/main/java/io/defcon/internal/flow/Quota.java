package io.defcon.internal.flow;

import io.defcon.Limit;
import io.defcon.Limits;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** {@link Limits} with the counts unpacked, because they are read on every call. */
public final class Quota {
  private static final Set<Limit> TIMES =
      EnumSet.of(
          Limit.CALLBACK_CPU_TIME,
          Limit.INSTANCE_IDLE_TIME,
          Limit.DRAIN_TIME,
          Limit.LAG_TIME,
          Limit.WORKER_TIME);

  // Those that every callback or event asks for.
  public final int frames;
  public final long bytes;
  public final int publishes;
  final int tags;
  final int parts;
  final long valueBytes;

  private final Limits limits;
  private final int[] counts = new int[Limit.values().length];

  /** Unpacks these limits. */
  @SuppressWarnings("EnumOrdinal")
  public Quota(Limits limits) {
    this.limits = limits;
    for (Limit limit : Limit.values()) {
      if (!TIMES.contains(limit)) {
        counts[limit.ordinal()] = limits.count(limit);
      }
    }
    frames = limits.count(Limit.CALLBACK_FRAMES);
    bytes = (long) limits.count(Limit.CALLBACK_ALLOCATED_MIB) << 20;
    publishes = limits.count(Limit.PUBLISHES_PER_CALLBACK);
    parts = limits.count(Limit.PARTS_PER_EVENT);
    valueBytes = (long) limits.count(Limit.VALUE_MIB) << 20;
    tags = limits.count(Limit.TAGS_PER_LABEL);
  }

  /** The value of a limit that is a count. */
  @SuppressWarnings("EnumOrdinal")
  public int count(Limit limit) {
    return counts[limit.ordinal()];
  }

  /** The value of a limit that is in mebibytes, in bytes. */
  public long bytes(Limit limit) {
    return (long) count(limit) << 20;
  }

  /** The value of a limit that is a time. It stops at the largest long. */
  public long nanos(Limit limit) {
    return TimeUnit.NANOSECONDS.convert(limits.time(limit));
  }

  /** What was unpacked. */
  public Limits limits() {
    return limits;
  }
}
