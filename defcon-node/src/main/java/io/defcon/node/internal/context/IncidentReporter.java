package io.defcon.node.internal.context;

import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.remote.node.Incident;
import java.lang.System.Logger.Level;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Counts every incident, and tells the host of a few of each kind a second. Thread-safe. */
public final class IncidentReporter {
  private static final System.Logger LOG = System.getLogger("io.defcon");
  private static final int PER_SECOND = 10;

  private static final class Tally {
    long total;
    long secondStart;
    int inSecond;
    long untold;
  }

  private final Consumer<Incident> listener;
  private final Map<Incident.Kind, Tally> tallies = new EnumMap<>(Incident.Kind.class);

  private final AtomicLong lost = new AtomicLong();
  private final AtomicLong unsent = new AtomicLong();

  public IncidentReporter(Consumer<Incident> listener) {
    this.listener = listener;
  }

  public static void log(Incident incident) {
    LOG.log(Level.WARNING, incident::toString);
  }

  /** A failure's deepest cause, which is the one that says what is wrong. */
  public static String reason(Throwable failure) {
    Throwable deepest = failure;
    for (int depth = 0; depth < 8 && deepest.getCause() != null; depth++) {
      deepest = deepest.getCause();
    }
    return deepest.toString().replaceFirst("^(\\w+\\.)+", "").replaceFirst("\\.$", "");
  }

  /** Reports that so many events, or parts of them, will not arrive. */
  public void lose(long events, String message) {
    lost.addAndGet(events);
    report(Incident.Kind.LOST, message);
  }

  /** The same for what this node was to send. */
  public void loseUnsent(long events, String message) {
    unsent.incrementAndGet();
    lose(events, message);
  }

  /** How often that has happened. */
  public long unsent() {
    return unsent.get();
  }

  /** Reports records that never came, each of which is taken for one event. */
  public void miss(long records, String message) {
    lost.addAndGet(records);
    report(Incident.Kind.MISSING, message);
  }

  public long lost() {
    return lost.get();
  }

  public void report(Incident.Kind kind, String message) {
    long untold;
    synchronized (this) {
      Tally tally = tallies.computeIfAbsent(kind, any -> new Tally());
      long now = System.nanoTime();
      if (tally.total++ == 0 || now - tally.secondStart >= TimeUnit.SECONDS.toNanos(1)) {
        tally.secondStart = now;
        tally.inSecond = 0;
      }
      if (tally.inSecond == PER_SECOND) {
        tally.untold++;
        return;
      }
      tally.inSecond++;
      untold = tally.untold;
      tally.untold = 0;
    }
    String earlier = untold == 0 ? "" : " (" + untold + " before this were only counted.)";
    try {
      listener.accept(
          new Incident(kind, TransferAccess.oneLine(TransferAccess.clip(message)) + earlier));
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "A node's listener threw", e);
    }
  }

  public synchronized long count(Incident.Kind kind) {
    Tally tally = tallies.get(kind);
    return tally == null ? 0 : tally.total;
  }
}
