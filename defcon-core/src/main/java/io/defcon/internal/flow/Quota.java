package io.defcon.internal.flow;

import io.defcon.Limit;
import io.defcon.Limits;

/** {@link Limits} with the counts unpacked, because they are read on every call. */
public final class Quota {
  private final Limits limits;
  private final int[] counts = new int[Limit.values().length];

  /** Unpacks these limits. */
  @SuppressWarnings("EnumOrdinal")
  public Quota(Limits limits) {
    this.limits = limits;
    for (Limit limit : Limit.values()) {
      if (limit != Limit.CALLBACK_CPU_TIME
          && limit != Limit.INSTANCE_IDLE_TIME
          && limit != Limit.DRAIN_TIME) {
        counts[limit.ordinal()] = limits.count(limit);
      }
    }
  }

  /** The value of a limit that is a count. */
  @SuppressWarnings("EnumOrdinal")
  public int count(Limit limit) {
    return counts[limit.ordinal()];
  }

  /** What was unpacked. */
  public Limits limits() {
    return limits;
  }
}
