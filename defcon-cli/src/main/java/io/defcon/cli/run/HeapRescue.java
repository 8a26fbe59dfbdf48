package io.defcon.cli.run;

import io.defcon.cli.text.Console;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run whose heap is full. It removes the likeliest deployment, so that the rest can drain,
 * and halts the JVM if that takes too long. Its thread and some memory are set aside beforehand.
 */
final class HeapRescue {
  private static final int RESERVE_BYTES = 256 << 10;
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final long RETRY_NANOS = 10_000_000;

  private final Console console;
  private final long patienceNanos;
  private final Semaphore called = new Semaphore(0);

  @SuppressWarnings({"unused", "UnusedVariable"}) // Letting go of it is its use.
  private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  private volatile @Nullable UnitInfo likeliest;
  private volatile String evidence = "";
  private volatile boolean ended;

  HeapRescue(Console console, Duration drainTime) {
    this.console = console;
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(drainTime.plus(GRACE));
  }

  void standBy(Defcon defcon, Runnable stop) {
    Thread thread = new Thread(() -> rescue(defcon, stop), "defcon-rescue");
    thread.setDaemon(true);
    thread.start();
  }

  /** Any thread. It allocates nothing. */
  void heapFull(UnitInfo unit, String why) {
    evidence = why;
    likeliest = unit;
    reserve = null;
    called.release();
  }

  /** The run has ended. */
  void standDown() {
    ended = true;
    called.release();
  }

  private void rescue(Defcon defcon, Runnable stop) {
    called.acquireUninterruptibly();
    UnitInfo unit = likeliest;
    long start = System.nanoTime();
    boolean begun = unit == null;
    while (!ended || !begun) {
      if (System.nanoTime() - start > patienceNanos) {
        Runtime.getRuntime().halt(1);
      }
      try {
        if (!begun && unit != null) {
          begin(defcon, stop, unit);
          begun = true;
        }
      } catch (OutOfMemoryError e) {
        // There may be room next time.
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private void begin(Defcon defcon, Runnable stop, UnitInfo unit) {
    console.message(
        "error",
        unit.deployment(),
        "the heap is full, so the run ends, and this is the likeliest cause. "
            + evidence
            + " Lower its limit kept-mib, give it 'isolation: process', or raise -Xmx in JAVA_OPTS");
    defcon.deployments().stream()
        .filter(handle -> handle.name().equals(unit.deployment()))
        .forEach(UnitHandle::undeploy);
    stop.run();
  }
}
