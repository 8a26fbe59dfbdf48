package io.defcon.internal.sandbox;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/**
 * A callback returns as the watchdog gives its thread up. Exactly one thread must go on as the
 * worker. The result says whether the old one goes on, whether a new one does, and whether the unit
 * fails.
 */
@JCStressTest
@Outcome(id = "true, false, false", expect = ACCEPTABLE, desc = "It returned in time.")
@Outcome(id = "true, false, true", expect = ACCEPTABLE, desc = "It returned after the cut-off.")
@Outcome(id = "false, true, true", expect = ACCEPTABLE, desc = "Its thread was given up.")
@State
public class GiveUpRace {

  private final Compartment unit = new Idle();

  /** The worker makes it, since the watchdog stops the thread that it names. */
  private volatile CallbackSlot running;

  private volatile boolean measured;

  @Actor
  public void worker(ZZZ_Result result) {
    CallbackSlot slot = new CallbackSlot(Thread.currentThread());
    slot.begin();
    running = slot;
    while (!measured) {
      Thread.onSpinWait();
    }
    for (int delay =
            ThreadLocalRandom.current().nextInt(2) * ThreadLocalRandom.current().nextInt(8_000);
        delay > 0;
        delay--) {
      Thread.onSpinWait();
    }

    try {
      slot.end();
      result.r1 = true;
    } catch (ThreadGivenUp e) {
      result.r1 = false;
    }
    result.r3 = unit.overrun() != null;
  }

  @Actor
  public void watchdog(ZZZ_Result result) {
    while (running == null) {
      Thread.onSpinWait();
    }
    long state = running.state();
    measured = true;
    running.cutOff(state, unit, Overrun.CPU);
    result.r2 = running.giveUp(state);
  }

  private static final class Idle extends Compartment {
    @Override
    public long allowance(Overrun of) {
      return 0;
    }

    @Override
    public void stuck(CallbackSlot slot, long state) {}

    @Override
    public Instant now() {
      return Instant.EPOCH;
    }

    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public long nextSeed() {
      return 0;
    }

    @Override
    public void log(String line) {}

    @Override
    public void denied(String message) {}
  }
}
