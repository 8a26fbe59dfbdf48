package io.defcon.internal.watchdog;

import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.Supervisor;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.sandbox.UsageAccount;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The watchdog's record of one thread. Used on the watchdog's thread. */
final class ThreadWatch {
  /** How long code that has been cut off may take to reach its next check. */
  private static final long GRACE_NANOS = 250_000_000;

  private final CallbackSlot slot;
  private @Nullable UsageSampler sampler;
  private long state = -1;
  private long sinceNanos;
  private @Nullable Usage baseline;
  private boolean reportedStuck;
  private long sampledNanos;
  private long blockedNanos;

  ThreadWatch(CallbackSlot slot) {
    this.slot = slot;
  }

  /**
   * Takes one look, and returns for how long the thread has worked for nobody.
   *
   * <p>A callback is measured from the first look that finds it, so that it is never charged for
   * its neighbours. It can therefore go over by what it uses in two periods.
   */
  long sample(long nanos, long heapBytes) {
    long now = slot.state();
    long period = nanos - sampledNanos;
    sampledNanos = nanos;
    UsageAccount payer = slot.isGivenUp() ? null : slot.payer();
    Usage used = Usage.of(slot.thread);
    account(payer, used, period, heapBytes);

    if (now != state) {
      state = now;
      sinceNanos = nanos;
      reportedStuck = false;
      blockedNanos = 0;
      period = 0;
      baseline = CallbackSlot.isRunning(now) ? used : null;
      slot.callbackBytes = 0;
    }
    Compartment unit = slot.get();
    if (!CallbackSlot.isRunning(now) || unit == null || slot.isGivenUp()) {
      sinceNanos = payer == null ? sinceNanos : nanos;
      return nanos - sinceNanos;
    } else if (baseline != null && !slot.isCutOff()) {
      blockedNanos += slot.thread.getState() == Thread.State.RUNNABLE ? 0 : period;
      judge(unit, baseline, used);
      sinceNanos = System.nanoTime(); // The grace begins when it is cut off.
    } else if (nanos - sinceNanos > GRACE_NANOS && !reportedStuck) {
      reportedStuck = true;
      unit.stuck(slot, now);
    }
    return 0;
  }

  private void account(@Nullable UsageAccount payer, Usage used, long period, long heapBytes) {
    sampler = sampler == null ? new UsageSampler(slot) : sampler;
    long ran = sampler.sample(used, payer);
    Supervisor supervisor = slot.supervisor;
    if (supervisor != null) {
      // A long period is a pause of the whole JVM, which is nobody's doing. Nor is the time in
      // which the thread was ready, and the system ran others.
      long nanos = Math.min(period, 2 * Watchdog.PERIOD_NANOS);
      boolean waited = payer != null && ran < nanos / 2 && Usage.isWaiting(slot.thread);
      supervisor.sampled(slot, payer, nanos, waited ? nanos : Math.min(ran, nanos));
    }
    if (payer != null) {
      payer.sampled(heapBytes, supervisor == null || supervisor.hasLeisure());
    }
  }

  private void judge(Compartment unit, Usage before, Usage used) {
    slot.callbackBytes = used.bytes() - before.bytes();
    Overrun overrun = unit.overrun();
    if (used.cpuNanos() - before.cpuNanos() > unit.allowance(Overrun.CPU) || isDeadlocked(unit)) {
      overrun = Overrun.CPU;
    } else if (used.bytes() - before.bytes() > unit.allowance(Overrun.MEMORY)) {
      overrun = Overrun.MEMORY;
    }
    if (overrun != null) {
      slot.cutOff(state, unit, overrun);
    }
  }

  /**
   * Nothing that a unit may call waits for another thread, but one can make a JDK object wait for
   * itself. Waiting inside the runtime, as for the host's listener, is not the unit's doing.
   */
  private boolean isDeadlocked(Compartment unit) {
    if (blockedNanos <= unit.allowance(Overrun.CPU)) {
      return false;
    }
    blockedNanos = 0;
    return Stream.of(slot.thread.getStackTrace())
        .takeWhile(frame -> !UnitLoader.isUnits(frame))
        .noneMatch(frame -> frame.getClassName().startsWith("io.defcon.internal."));
  }
}
