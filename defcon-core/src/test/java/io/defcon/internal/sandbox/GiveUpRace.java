package io.defcon.internal.sandbox;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.time.Instant;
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
  private final Slot slot = new Slot(Thread.currentThread());
  private final Compartment unit = new Idle();
  private final long measured;

  public GiveUpRace() {
    slot.begin();
    measured = slot.state();
  }

  @Actor
  public void worker(ZZZ_Result result) {
    try {
      slot.end();
      result.r1 = true;
    } catch (GivenUp e) {
      result.r1 = false;
    }
    result.r3 = unit.overrun() != null;
  }

  @Actor
  public void watchdog(ZZZ_Result result) {
    slot.cutOff(measured, unit, Overrun.CPU);
    result.r2 = slot.giveUp(measured);
  }

  private static final class Idle extends Compartment {
    @Override
    public long allowance(Overrun of) {
      return 0;
    }

    @Override
    public void stuck(Slot slot, long state) {}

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
