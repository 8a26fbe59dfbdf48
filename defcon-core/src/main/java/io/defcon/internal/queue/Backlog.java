package io.defcon.internal.queue;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts what waits for one receiver, in events and in bytes. Every queue of events has one.
 * Thread-safe.
 *
 * <p>It refuses nothing. Being full is the sign for whoever feeds it to wait, and it stays full
 * until a sixteenth has been worked off.
 */
public final class Backlog {
  /** An event without its values, and its place in a queue. */
  public static final int EVENT_BYTES = 256;

  /** Small values take about this many times their written size in the heap. */
  private static final int HEAP_PER_WRITTEN_BYTE = 4;

  private static final double CLEARS_AT = 15.0 / 16;

  /** All the backlogs of one runtime. Once they fill this, each is held to an equal share. */
  public static final class Total {
    private final long maxBytes;
    private final AtomicLong bytes = new AtomicLong();

    private final AtomicLong added = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();

    /** The backlogs that are not empty. */
    private final AtomicInteger inUse = new AtomicInteger();

    /** Makes an empty one. */
    public Total(long maxBytes) {
      this.maxBytes = maxBytes;
    }

    /** What waits now. An event counts once for each backlog that it is in. */
    public long bytes() {
      return bytes.get();
    }

    /** How many events wait, counted likewise. */
    public long events() {
      return added.get() - taken.get();
    }

    /** How many have ever left one. */
    public long taken() {
      return taken.get();
    }
  }

  /**
   * What one event adds.
   *
   * @param bytes for all that the receiver can see
   * @param hiddenBytes for the rest, which counts towards the total alone
   */
  public record Weight(long bytes, long hiddenBytes) {}

  private final Total total;
  private final int maxEvents;
  private final long maxBytes;

  // Written under the lock.
  private volatile int events;
  private volatile long bytes;
  private volatile long taken;
  private volatile boolean full;
  private volatile long fillings;
  private long hiddenBytes;

  /** Makes an empty one. */
  public Backlog(Total total, int maxEvents, long maxBytes) {
    this.total = total;
    this.maxEvents = maxEvents;
    this.maxBytes = maxBytes;
  }

  /** What values of this written size are taken to need in the heap. */
  public static long inHeap(long writtenBytes) {
    return HEAP_PER_WRITTEN_BYTE * writtenBytes;
  }

  /** Counts an event in. */
  public synchronized void add(Weight weight) {
    if (events == 0) {
      total.inUse.incrementAndGet();
    }
    change(1, weight);
    total.added.incrementAndGet();
    if (!full && load() >= 1) {
      fillings = fillings + 1;
      full = true;
    }
  }

  /** Counts it out. */
  public synchronized void remove(Weight weight) {
    change(-1, weight);
    total.taken.incrementAndGet();
    taken = taken + 1;
    if (events == 0) {
      total.inUse.decrementAndGet();
    }
    if (full && load() <= CLEARS_AT) {
      full = false;
    }
  }

  private synchronized void change(int sign, Weight weight) {
    events = events + sign;
    bytes = bytes + sign * weight.bytes;
    hiddenBytes += sign * weight.hiddenBytes;
    total.bytes.addAndGet(sign * (weight.bytes + weight.hiddenBytes));
  }

  /** Changes the bytes of an event that it has. */
  public synchronized void resize(long by) {
    bytes = bytes + by;
    total.bytes.addAndGet(by);
    full = full ? load() > CLEARS_AT : load() >= 1;
  }

  /** Whether it has that many times its limit, counting that as at least so many events. */
  public boolean exceeds(int times, int leastEvents) {
    return events > (long) times * Math.max(maxEvents, leastEvents) || bytes > times * maxBytes;
  }

  /** How full it is, where 1 is its limit. */
  private double load() {
    double own = Math.max((double) events / maxEvents, (double) bytes / maxBytes);
    return total.bytes.get() < total.maxBytes
        ? own
        : Math.max(own, (double) (bytes + hiddenBytes) * total.inUse.get() / total.maxBytes);
  }

  /** What one event adds to its load. */
  public double loadOf(Weight weight) {
    return Math.max(1.0 / maxEvents, (double) (weight.bytes + weight.hiddenBytes) / maxBytes);
  }

  /** Whether it would be past its limit on bytes with this too. Hidden parts do not count. */
  public boolean lacksRoomFor(Weight weight) {
    return events > 0 && bytes + weight.bytes > maxBytes;
  }

  /** Whether it is time to find out who feeds it. */
  public boolean isHalfFull() {
    return full || events > maxEvents / 2 || bytes > maxBytes / 2;
  }

  /** Whether its feeders are to wait. */
  public boolean isFull() {
    return full;
  }

  /** How often it has become full. */
  public long fillings() {
    return fillings;
  }

  /** How many events have ever left it. */
  public long taken() {
    return taken;
  }

  /** The events that wait. */
  public int events() {
    return events;
  }

  /** Their bytes. */
  public long bytes() {
    return bytes;
  }
}
