package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.flow.Warden;
import io.defcon.internal.report.Inert;
import io.defcon.internal.site.Lost;
import io.defcon.internal.spi.Compartment;
import io.defcon.internal.spi.Overrun;
import io.defcon.internal.spi.Slot;
import io.defcon.internal.spi.UnitLoader;
import io.defcon.internal.spi.UnitThread;
import io.defcon.internal.watch.UsageMeter;
import org.jspecify.annotations.Nullable;

/**
 * What each of a unit's callbacks crosses: it is held to its limits, and what it throws is made
 * harmless. These are the fields that every delivery uses, so they lie together in memory.
 */
abstract class Boundary extends Compartment implements Warden {
  final Worker worker;
  final Quota quota;
  final boolean sandboxed;
  private final @Nullable UsageMeter usage;
  volatile boolean ended;
  volatile boolean stopRequested;
  boolean inCallback;
  int publishedInCallback;
  long deliveries;
  private StackTraceElement @Nullable [] stoppedAt;

  Boundary(Worker worker, Quota quota, @Nullable UsageMeter usage, Class<?> type) {
    this.usage = usage;
    this.worker = worker;
    this.quota = quota;
    this.loader = type.getClassLoader() instanceof UnitLoader jar ? jar : null;
    this.sandboxed = loader != null;
  }

  /** Ends the unit without {@code onStop}. Takes a cause that holds nothing of the unit's. */
  abstract void fail(Throwable cause);

  /** A callback threw. The cause holds nothing of a sandboxed unit's. */
  abstract void noteException(Throwable cause, boolean fatal);

  /** A thread that was stuck in this unit has been left to itself. */
  abstract void threadGivenUp();

  final boolean hasEnded() {
    return ended;
  }

  /** Whether its calls have no effect any more. */
  final boolean isSilenced() {
    return ended || overrun() != null;
  }

  /** Reads both ends of these fields, to have them in the processor's cache. */
  int touch() {
    return (overrun() == null ? 0 : 1) + quota.frames;
  }

  final void enter() {
    inCallback = true;
    publishedInCallback = 0;
    if (usage != null) {
      usage.begin();
    }
    if (sandboxed) {
      Slot slot = UnitThread.slot();
      if (slot.ids == null) {
        Entropy.prepareThread();
      }
      slot.set(this);
      slot.framesLeft = quota.frames;
      worker.watchdog.begin(slot, quota.bytes);
    }
  }

  /** Throws {@link GivenUp} on a thread that has been replaced. */
  final void leave() {
    if (usage != null) {
      usage.end();
    }
    if (!sandboxed) {
      inCallback = false;
      return;
    }
    Slot slot = UnitThread.slot();
    slot.end();
    slot.clear();
    slot.framesLeft = 0;
    inCallback = false;
    flushSandbox();
    failIfOverrun(stoppedAt, "");
    if (hasEnded()) {
      clearSandboxState();
    }
  }

  /** Starts the limits afresh, within a callback that {@link #enter} began. */
  final void startMeter() {
    publishedInCallback = 0;
    if (usage != null) {
      usage.begin();
    }
    if (sandboxed) {
      worker.watchdog.begin(UnitThread.slot(), quota.bytes);
    }
  }

  /** Undoes {@link #startMeter}. */
  final void stopMeter() {
    if (usage != null) {
      usage.end();
    }
    if (sandboxed) {
      UnitThread.slot().end();
      flushSandbox();
      failIfOverrun(stoppedAt, "");
    }
  }

  private void failIfOverrun(StackTraceElement @Nullable [] where, String remark) {
    Overrun overrun = overrun();
    if (overrun != null && !hasEnded()) {
      String message = Overruns.describe(overrun, quota) + remark;
      limitReached(Overruns.limit(overrun), message);
      fail(Overruns.failure(message, where));
    }
  }

  @Override
  public final long allowance(Overrun of) {
    return Overruns.allowance(of, quota);
  }

  @Override
  public void stuck(Slot slot, long cutOff) {
    if (!worker.canChangeThread()) {
      limitReached(
          Overruns.limit(requireNonNull(overrun())),
          "The unit is stuck in one call, which the simulation's one thread must wait for.");
    } else if (slot.giveUp(cutOff)) {
      worker.replace(slot.thread, () -> failAsStuck(slot.thread));
    }
  }

  final void failAsStuck(Thread thread) {
    inCallback = false;
    failIfOverrun(
        thread.getStackTrace(),
        " It was stuck in one call, so its thread was given up and runs until that returns.");
    threadGivenUp();
  }

  private void flushSandbox() {
    Runnable pending = afterCallback;
    if (pending != null) {
      afterCallback = null;
      pending.run();
    }
  }

  /** Call it inside the callback, since describing an exception can run the unit's code. */
  final void threw(Throwable thrown, boolean fatal) {
    if (thrown instanceof Lost) {
      noteException(requireNonNull(thrown.getCause()), true);
      return;
    } else if (sandboxed) {
      stoppedAt = Overruns.note(thrown, this);
      if (overrun() != null) {
        return;
      }
    }
    Throwable cause = sandboxed ? Inert.copyOf(thrown) : thrown;
    if (overrun() == null) {
      // A VirtualMachineError can strike anywhere, so the unit's state is no longer to be relied
      // on.
      noteException(cause, fatal || thrown instanceof VirtualMachineError);
    }
  }
}
