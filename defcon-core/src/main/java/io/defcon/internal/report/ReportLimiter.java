package io.defcon.internal.report;

import io.defcon.Limit;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The reports of one deployment, port or tap, held to a rate. Thread-safe. */
public final class ReportLimiter {
  private static final long SECOND_NANOS = 1_000_000_000L;

  private final String name;
  private final ListenerNotifier notifier;
  private final LongSupplier nanos;
  private final int perSecond;
  private final Set<Object> kinds = new HashSet<>();
  private long windowStart;
  private long inWindow;
  private long suppressed;

  /** Makes one that measures its seconds by {@code nanos}. */
  public ReportLimiter(String name, ListenerNotifier notifier, LongSupplier nanos, int perSecond) {
    this.name = name;
    this.notifier = notifier;
    this.nanos = nanos;
    this.perSecond = perSecond;
  }

  /**
   * Makes a report about a unit. Past the rate it is only counted, unless it is the first of its
   * kind in this second: a flood of log lines must not hide a denial.
   */
  public void send(UnitInfo unit, Object kind, Consumer<Listener> report) {
    long earlier = 0;
    boolean passes;
    boolean firstHeld;
    synchronized (this) {
      long now = nanos.getAsLong();
      if (inWindow == 0 || now - windowStart >= SECOND_NANOS) {
        windowStart = now;
        inWindow = 0;
        kinds.clear();
        earlier = takeSuppressed();
      }
      boolean newKind = kinds.add(kind);
      passes = ++inWindow <= perSecond || newKind;
      if (!passes && suppressed++ == 0) {
        notifier.withheld.set(true);
      }
      firstHeld = !passes && kinds.add(Limit.REPORTS_PER_SECOND);
    }
    tellSuppressed(earlier);
    if (passes) {
      notifier.tell(report);
    } else if (firstHeld) {
      notifier.tell(
          listener ->
              listener.onLimit(
                  unit, Limit.REPORTS_PER_SECOND, "Repeats in this second are only counted."));
    }
  }

  /** Makes a report that can happen only once, whatever the rate. */
  public void sendOnce(Consumer<Listener> report) {
    notifier.tell(report);
  }

  /** Reports a loss, if there is one. The rate never hides that. */
  public void lost(UnitInfo receiver, long events, String why) {
    if (events > 0) {
      notifier.tell(listener -> listener.onLost(receiver, events, why));
    }
  }

  /** Tells the host how many reports were only counted. */
  public void flush() {
    tellSuppressed(takeSuppressed());
  }

  private synchronized long takeSuppressed() {
    long count = suppressed;
    suppressed = 0;
    return count;
  }

  private void tellSuppressed(long count) {
    if (count > 0) {
      notifier.tell(listener -> listener.onSuppressed(name, count));
    }
  }
}
