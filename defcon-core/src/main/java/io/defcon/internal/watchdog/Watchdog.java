package io.defcon.internal.watchdog;

import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.sandbox.CallbackSlot;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Samples the threads that run one runtime's callbacks, for their limits and their accounts. A
 * callback thus pays for no clock and no counter. The watchdog's own thread exists only while
 * callbacks do. Thread-safe.
 */
public final class Watchdog {
  static final long PERIOD_NANOS = 4_000_000;
  // Closing waits for the watchdog, which needs a few rounds to let its threads go.
  private static final int QUICK_ROUNDS = 4;
  private static final long QUICK_PERIOD_NANOS = 10_000;

  private static final long LINGER_NANOS = 1_000_000_000;

  /**
   * A busy thread must ask to be watched again this often. Otherwise the JIT would leave the asking
   * out of the compiled code, and throw all that away at the first event after a quiet second.
   */
  private static final int SAMPLES_PER_LAPSE = 50;

  /** What it knows of the heap. */
  public final HeapWatch heap = new HeapWatch();

  private final Function<Runnable, Thread> threads;
  private final ListenerNotifier notifier;
  private final Map<CallbackSlot, ThreadWatch> watches = new ConcurrentHashMap<>();

  /** Guarded by this. */
  private boolean running;

  private long samples;

  /** Makes one that is not yet running. */
  public Watchdog(Function<Runnable, Thread> threads, ListenerNotifier notifier) {
    this.threads = threads;
    this.notifier = notifier;
  }

  /** Call this before the first callback: it throws on a JVM that cannot measure threads. */
  public static void prepare() {
    Usage unused = Usage.of(Thread.currentThread());
  }

  /** The slot's thread, before a callback. It stays watched until it has long had none. */
  public void watch(CallbackSlot slot) {
    if (slot.watchedBy != this) {
      admit(slot);
    }
  }

  private synchronized void admit(CallbackSlot slot) {
    Entropy.prepareThread();
    watches.computeIfAbsent(slot, ThreadWatch::new);
    if (!running) {
      threads.apply(this::run).start();
      running = true;
    }
    slot.watchedBy = this;
  }

  /** An interrupt says that the runtime is closed. Callbacks that are under way are seen out. */
  private void run() {
    long linger = LINGER_NANOS;
    int quickRounds = 0;
    boolean more = true;
    while (more) {
      LockSupport.parkNanos(this, quickRounds > 0 ? QUICK_PERIOD_NANOS : PERIOD_NANOS);
      quickRounds = Math.max(0, quickRounds - 1);
      if (Thread.interrupted()) {
        linger = 0;
        quickRounds = QUICK_ROUNDS;
      }
      try {
        sample(linger);
      } catch (RuntimeException | Error e) {
        notifier.fault("The watchdog failed, and goes on", e);
      }
      more = keepRunning();
    }
  }

  private void sample(long linger) {
    boolean lapses = ++samples % SAMPLES_PER_LAPSE == 0;
    long heapBytes = heap.sample();
    watches.forEach(
        (slot, watch) -> {
          if (watch.sample(System.nanoTime(), heapBytes) > linger) {
            dismiss(slot, watch);
          } else if (lapses) {
            lapse(slot);
          }
        });
  }

  /**
   * In two rounds, because a callback may be beginning just now, having seen that it is watched.
   * The round between finds it.
   */
  private synchronized void dismiss(CallbackSlot slot, ThreadWatch watch) {
    if (!lapse(slot)) {
      watches.remove(slot, watch);
    }
  }

  /** Has the thread ask again before its next callback. False if it has yet to. */
  private synchronized boolean lapse(CallbackSlot slot) {
    if (slot.watchedBy != this) {
      return false;
    }
    slot.watchedBy = null;
    slot.signal(); // It may be in a row of handlers, for which it asks only once.
    return true;
  }

  private synchronized boolean keepRunning() {
    running = !watches.isEmpty();
    return running;
  }
}
