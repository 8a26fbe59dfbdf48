package io.defcon.cli.run.status;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.text.CommandConsole;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run whose heap is full. It removes the likeliest deployment, so that the rest can drain.
 * Its thread and some memory are set aside beforehand.
 */
public final class HeapRescue {
  private static final int RESERVE_BYTES = 256 << 10;

  private static final long RETRY_NANOS = 10_000_000;

  private final CommandConsole console;
  private final RunShutdown shutdown;
  private final Semaphore called = new Semaphore(0);

  @SuppressWarnings({"unused", "UnusedVariable"}) // Letting go of it is its use.
  private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  private volatile @Nullable UnitInfo likeliest;
  private volatile String evidence = "";

  public HeapRescue(CommandConsole console, RunShutdown shutdown) {
    this.console = console;
    this.shutdown = shutdown;
  }

  public void standBy(Defcon defcon) {
    Thread thread = new Thread(() -> rescue(defcon), "defcon-rescue");
    thread.setDaemon(true);
    thread.start();
  }

  /** Any thread. It allocates nothing. */
  void heapFull(UnitInfo unit, String why) {
    evidence = why;
    likeliest = unit;
    reserve = null;
    shutdown.heapFull();
    called.release();
  }

  /** The run has ended. */
  public void standDown() {

    called.release();
  }

  private void rescue(Defcon defcon) {
    called.acquireUninterruptibly();
    UnitInfo unit = likeliest;
    boolean done = unit == null;
    while (!done) {
      try {
        begin(defcon, requireNonNull(unit));
        done = true;
      } catch (OutOfMemoryError e) {
        LockSupport.parkNanos(RETRY_NANOS); // There may be room next time.
      }
    }
  }

  private void begin(Defcon defcon, UnitInfo unit) {
    console.message(
        "error",
        unit.deployment(),
        "the heap is full, so the run ends, and this is the likeliest cause. "
            + evidence
            + " Lower its limit kept-mib, give it 'isolation: process', or raise -Xmx in JAVA_OPTS");
    defcon.deployments().stream()
        .filter(handle -> handle.name().equals(unit.deployment()))
        .forEach(UnitHandle::undeploy);
    shutdown.stop();
  }
}
