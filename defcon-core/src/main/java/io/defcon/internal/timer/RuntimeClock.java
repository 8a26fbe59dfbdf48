package io.defcon.internal.timer;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The wall clock, or a simulation's virtual one. Timers count nanoseconds from its start. */
public final class RuntimeClock {
  private final @Nullable Instant virtualStart;
  private final long realStart = System.nanoTime();
  private volatile long virtualNanos;

  /** A virtual clock that begins at {@code virtualStart}, or the real one if that is null. */
  public RuntimeClock(@Nullable Instant virtualStart) {
    this.virtualStart = virtualStart;
  }

  /** A duration in nanoseconds, held between 0 and the largest long. */
  public static long nanosOf(Duration duration) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
  }

  /** A sum of two times that stops at the largest long, which stands for never. */
  public static long later(long nanos, long delay) {
    return nanos + delay < 0 ? Long.MAX_VALUE : nanos + delay;
  }

  /** Whether this is a simulation's. */
  public boolean isVirtual() {
    return virtualStart != null;
  }

  /** The time that units see. */
  public Instant now() {
    return virtualStart == null ? Instant.now() : virtualStart.plusNanos(virtualNanos);
  }

  /** The time since the start, which never goes back. */
  public long nanos() {
    return virtualStart == null ? System.nanoTime() - realStart : virtualNanos;
  }

  public void moveTo(long nanos) {
    virtualNanos = nanos;
  }
}
