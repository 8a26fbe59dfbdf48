package io.defcon.internal.runtime;

import io.defcon.host.Simulation;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.driver.CallerDriver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Duration;
import java.time.Instant;

/** A {@link Simulation}. */
final class SimulatedRuntime extends DefconRuntime implements Simulation {
  private final CallerDriver driver;
  private final RuntimeClock clock;

  SimulatedRuntime(Dispatcher dispatcher, CallerDriver driver, Entropy entropy, boolean measured) {
    super(dispatcher, driver, entropy, measured);
    this.driver = driver;
    this.clock = dispatcher.clock();
  }

  @Override
  public void run() {
    driver.run();
  }

  @Override
  public Instant now() {
    return clock.now();
  }

  @Override
  public void advance(Duration by) {
    driver.advance(() -> after(by));
  }

  @Override
  public void advanceTo(Instant time) {
    driver.advance(() -> after(Duration.between(now(), time)));
  }

  private long after(Duration by) {
    if (by.isNegative()) {
      throw new IllegalArgumentException(
          "The clock cannot go back by " + by.negated() + ". Give a time from " + now() + " on.");
    }
    long target = RuntimeClock.later(clock.nanos(), RuntimeClock.nanosOf(by));
    if (target == Long.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A simulation spans at most 292 years. Start it nearer to this time.");
    }
    return target;
  }
}
