package io.defcon.internal.report;

import io.defcon.Limit;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The reports of one deployment, port or tap, held to a rate. Thread-safe. */
public final class Reports {
  private static final long SECOND_NANOS = 1_000_000_000L;

  private final String name;
  private final Herald herald;
  private final LongSupplier nanos;
  private final int perSecond;
  private long windowStart;
  private long inWindow;
  private long suppressed;

  /** Makes one that measures its seconds by {@code nanos}. */
  public Reports(String name, Herald herald, LongSupplier nanos, int perSecond) {
    this.name = name;
    this.herald = herald;
    this.nanos = nanos;
    this.perSecond = perSecond;
  }

  /** Makes a report about a unit, or only counts it if there have been too many. */
  public void send(UnitInfo unit, Consumer<Listener> report) {
    long place = count();
    if (place == 1) {
      flush();
    }
    if (place <= perSecond) {
      herald.tell(report);
    } else if (place == perSecond + 1L) {
      herald.tell(
          listener ->
              listener.onLimit(
                  unit, Limit.REPORTS_PER_SECOND, "The rest of this second's are only counted."));
    }
  }

  /** Makes a report that can happen only once, whatever the rate. */
  public void sendOnce(Consumer<Listener> report) {
    herald.tell(report);
  }

  /** Tells the host how many reports were only counted. */
  public void flush() {
    long count;
    synchronized (this) {
      count = suppressed;
      suppressed = 0;
    }
    if (count > 0) {
      herald.tell(listener -> listener.onSuppressed(name, count));
    }
  }

  private synchronized long count() {
    long now = nanos.getAsLong();
    if (inWindow == 0 || now - windowStart >= SECOND_NANOS) {
      windowStart = now;
      inWindow = 0;
    }
    if (++inWindow > perSecond) {
      suppressed++;
    }
    return inWindow;
  }
}
