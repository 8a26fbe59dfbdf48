package io.defcon.internal.report;

import io.defcon.host.Auditor;
import io.defcon.host.Listener;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls the host's listener so that nothing it throws reaches a unit or a worker. Thread-safe. */
public final class ListenerNotifier {
  private static final System.Logger LOGGER = System.getLogger("io.defcon");

  private final Listener listener;
  private final @Nullable Auditor auditor;
  private final AtomicLong faults = new AtomicLong();

  /**
   * Set when any party's report is only counted, so that a flush need not otherwise ask them all.
   */
  public final AtomicBoolean withheld = new AtomicBoolean();

  /** Makes one for this listener, and perhaps an auditor. */
  public ListenerNotifier(Listener listener, @Nullable Auditor auditor) {
    this.listener = listener;
    this.auditor = auditor;
  }

  /** Whether there is an audit trail. */
  public boolean audits() {
    return auditor != null;
  }

  /** Adds to the audit trail, if there is one. */
  public void audit(Auditor.Entry entry) {
    try {
      if (auditor != null) {
        auditor.onEntry(entry);
      }
    } catch (Throwable e) {
      fault("The auditor threw", e);
    }
  }

  /** Makes one call. */
  public void tell(Consumer<Listener> call) {
    try {
      call.accept(listener);
    } catch (Throwable e) {
      fault("The listener threw", e);
    }
  }

  /** Tells of events that closing gave up on, if there were any. */
  public void undelivered(long events) {
    if (events > 0) {
      tell(listener -> listener.onUndelivered(events));
    }
  }

  /** Logs a fault outside any unit: the first, second, fourth and so on, so as not to flood. */
  public void fault(String what, Throwable cause) {
    long count = faults.incrementAndGet();
    try {
      if (Long.bitCount(count) == 1) {
        LOGGER.log(
            System.Logger.Level.ERROR, what + " (fault " + count + " of this runtime)", cause);
      }
    } catch (OutOfMemoryError e) {
      // A thread of the runtime's must outlive a full heap, which is reported in its own way.
    }
  }
}
