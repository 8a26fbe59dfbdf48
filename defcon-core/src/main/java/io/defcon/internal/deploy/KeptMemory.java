package io.defcon.internal.deploy;

import io.defcon.Limit;
import io.defcon.internal.memory.MemoryEstimate;
import io.defcon.internal.unit.UnitInstance;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Holds one family to {@link Limit#KEPT_MIB}, by weighing its units between two callbacks.
 *
 * <p>Weighing takes time in proportion to what is kept. So a large family is weighed again only if
 * it was growing, or the heap has grown by as much as the family had left. Thread-safe.
 */
final class KeptMemory {
  /** A family with fewer references than this is simply weighed now and then. */
  private static final long SMALL_STEPS = 10_000;

  private static final long SMALL_PERIOD_NANOS = 10_000_000_000L;

  /** The least time between two weighings in one runtime that nothing urges. */
  private static final long ROUTINE_GAP_NANOS = 200_000_000;

  private static final long LEAST_GROWTH_BYTES = 1 << 20;

  /** It waits this many times as long as a weighing took, at least. */
  private static final int REST = 4;

  private final DeployedFamily family;
  private final long cap;

  /** When the runtime last began a routine weighing. */
  private final AtomicLong routineAt;

  /** Whether a weighing is on its way. Only the watchdog asks for a first. */
  private volatile boolean pending;

  private volatile boolean current = true;

  /** Whether the host has read its counters since the last routine weighing, which is for them. */
  private volatile boolean wanted;

  /** What the last weighing found, and the allocation by then. */
  private record Result(long bytes, long steps, boolean grew, long allocated, long at, long took) {}

  private static final Result NEVER = new Result(0, 0, false, 0, System.nanoTime(), 0);

  private volatile Result last = NEVER;

  /** The least that a collection has left since. Written by the watchdog. */
  private volatile long heapLow;

  KeptMemory(DeployedFamily family, AtomicLong routineAt) {
    this.routineAt = routineAt;
    this.family = family;
    this.cap = family.quota.bytes(Limit.KEPT_MIB);
  }

  /** Has the figure brought up to date when that is cheap. */
  void want() {
    wanted = true;
  }

  /** As last weighed. */
  long bytes() {
    return last.bytes + family.live().stream().mapToLong(UnitInstance::keptApart).sum();
  }

  /**
   * The watchdog. Takes what the last collection left, and whether a routine weighing may be made.
   * One among brisk input makes the JIT compile a slower worker.
   */
  void consider(long heapBytes, boolean leisure) {
    heapLow = Math.min(heapLow, heapBytes);
    if (!pending && isDue(last, heapBytes - heapLow, leisure)) {
      heapLow = heapBytes;
      request();
    }
  }

  private boolean isDue(Result then, long heapGrowth, boolean leisure) {
    long room = Math.max(cap - then.bytes, cap / 8);
    long allocated = family.tenant.allocatedBytes() - then.allocated;
    long now = System.nanoTime();
    if (heapGrowth >= room || (then.grew && allocated >= room / 2)) {
      return now - then.at > REST * then.took;
    }
    boolean routine =
        wanted
            && leisure
            && then.steps < SMALL_STEPS
            && (allocated >= LEAST_GROWTH_BYTES || now - then.at > SMALL_PERIOD_NANOS)
            && now - routineAt.get() > ROUTINE_GAP_NANOS;
    if (routine) {
      routineAt.set(now);
      wanted = false;
    }
    return routine;
  }

  /** Has it weighed before its next event. */
  void request() {
    if (family.placement.jvm() == null && !pending) {
      pending = true;
      current = false;
      family.tenant.post(() -> weigh(family.tenant.canStepAside()));
    }
  }

  /** On a shared worker it gives up after a while, and begins again on a thread of its own. */
  private void weigh(boolean shared) {
    pending = false;
    long start = System.nanoTime();
    long patience = shared ? family.quota.nanos(Limit.WORKER_TIME) / 2 : Long.MAX_VALUE;
    long allocated = family.tenant.allocatedBytes();
    MemoryEstimate all = new MemoryEstimate(cap);
    Consumer<UnitInstance> weigh =
        unit -> unit.weigh(all, () -> System.nanoTime() - start < patience);
    family
        .worker()
        .inTurn(
            () -> family.worker().forEach(family.live(), weigh),
            () -> conclude(all, allocated, start));
  }

  private void conclude(MemoryEstimate all, long allocated, long start) {
    if (all.isStopped() && all.bytes() <= cap && family.tenant.canStepAside()) {
      pending = true;
      family.tenant.stepAside(Limit.WORKER_TIME, "Its memory takes long to weigh.");
      family.tenant.post(() -> weigh(false));
      return;
    }
    long now = System.nanoTime();
    long bytes = all.bytes();
    boolean grew =
        bytes - last.bytes >= Math.max(LEAST_GROWTH_BYTES, (allocated - last.allocated) / 16);
    last = new Result(bytes, all.steps(), grew, allocated, now, now - start);
    check();
    current = true;
  }

  /** Whether the last weighing that was asked for has ended. */
  boolean isCurrent() {
    return current;
  }

  /** Fails the family if it is over. */
  void check() {
    if (bytes() > cap && !family.isEnding()) {
      family.failForMemory(
          "It keeps over "
              + (cap >> 20)
              + " MiB from one callback to the next. Let go of old data, or ask the host to raise "
              + Limit.KEPT_MIB
              + ".");
    }
  }
}
