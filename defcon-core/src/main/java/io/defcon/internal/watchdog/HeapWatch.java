package io.defcon.internal.watchdog;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * Notices the heap filling, under any collector. Used on the watchdog's thread.
 *
 * <p>Once the heap is half full it holds a reserve by a soft reference. The JVM clears that just
 * before it would run out, which is the alarm, and leaves room to act on it.
 */
public final class HeapWatch {
  private static final long MAX = Runtime.getRuntime().maxMemory();
  private static final int RESERVE_PIECE_BYTES = 128 << 10;
  private static final long RESERVE_BYTES = Math.min(32 << 20, MAX / 32);
  private static final long VERDICT_NANOS = 500_000_000;
  private static final long RESERVE_GAP_NANOS = 1_000_000_000;

  /** Who acts on what it finds. No call may wait. */
  public interface Observer {
    /** A collection has left that much. */
    void collected(long heapBytes);

    /** The heap has run out, or is about to. */
    void alarm();

    /** Whether it has found out what it can since then. */
    boolean isReady();

    /** It is time to tell the host. */
    void verdict();
  }

  private volatile @Nullable Observer observer;
  private @Nullable SoftReference<byte[][]> reserve;
  private long lastUsed;
  private long afterCollection;
  private volatile boolean ranOut;
  private boolean judging;
  private long alarmedAt = System.nanoTime() - VERDICT_NANOS;
  private long reservedAt = System.nanoTime() - RESERVE_GAP_NANOS;

  HeapWatch() {}

  /** Any thread. */
  public void tell(Observer who) {
    observer = who;
  }

  /**
   * Any thread, just after an allocation has failed. Takes what the callback had allocated. True,
   * and the alarm is raised, if the heap would be full without that.
   */
  public boolean ranOutWithout(long bytes) {
    boolean full = isFullWithout(bytes);
    if (full) {
      ranOut = true;
    }
    return full;
  }

  private static boolean isFullWithout(long bytes) {
    return used() - bytes > MAX / 4 * 3;
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Takes one look, and gives about what the last collection left. */
  long sample() {
    Observer who = observer;
    long used = used();
    boolean collected = used < lastUsed;
    lastUsed = used;
    afterCollection = collected ? used : afterCollection;
    if (who != null) {
      watchReserve();
      judge(who);
      if (collected) {
        who.collected(used);
      }
    }
    return afterCollection;
  }

  private void watchReserve() {
    if (reserve != null && reserve.get() == null) {
      reserve = null;
      ranOutWithout(0);
    } else if (afterCollection <= MAX / 2) {
      reserve = null;
    } else if (reserve == null && !judging && System.nanoTime() - reservedAt >= RESERVE_GAP_NANOS) {
      reservedAt = System.nanoTime();
      try {
        reserve =
            new SoftReference<>(
                new byte[(int) (RESERVE_BYTES / RESERVE_PIECE_BYTES)][RESERVE_PIECE_BYTES]);
      } catch (OutOfMemoryError e) {
        ranOut = true;
      }
    }
  }

  /** Each step is tried again if it runs out of memory itself. */
  private void judge(Observer who) {
    if (judging && (System.nanoTime() - alarmedAt >= VERDICT_NANOS || who.isReady())) {
      who.verdict();
      judging = false;
      ranOut = false;
    } else if (ranOut && !judging && System.nanoTime() - alarmedAt >= VERDICT_NANOS) {
      reserve = null;
      who.alarm();
      judging = true;
      alarmedAt = System.nanoTime();
    }
  }
}
