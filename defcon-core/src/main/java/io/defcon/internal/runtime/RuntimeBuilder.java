package io.defcon.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.defcon.Limits;
import io.defcon.host.Auditor;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.WaitStrategy;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.driver.CallerDriver;
import io.defcon.internal.driver.ThreadDriver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.timer.RuntimeClock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Defcon.Builder}. Found as a service, so that the API does not depend on this package.
 */
public final class RuntimeBuilder implements Defcon.Builder {
  private static final int MAX_WORKERS = 256;

  private int workers = 1;
  private WaitStrategy strategy = WaitStrategy.SPIN_THEN_PARK;
  private Limits limits = Limits.defaults();
  private Listener listener = new Listener() {};
  private @Nullable Auditor auditor;
  private boolean measured;
  private long seed;

  /** A builder with the defaults. */
  public RuntimeBuilder() {}

  @Override
  public Defcon.Builder workers(int count) {
    if (count < 1 || count > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "workers must be from 1 to " + MAX_WORKERS + ", not " + count + ".");
    }
    workers = count;
    return this;
  }

  @Override
  public Defcon.Builder waitStrategy(WaitStrategy strategy) {
    this.strategy = requireNonNull(strategy, "strategy");
    return this;
  }

  @Override
  public Defcon.Builder limits(Limits limits) {
    this.limits = requireNonNull(limits, "limits");
    return this;
  }

  @Override
  public Defcon.Builder listener(Listener listener) {
    this.listener = requireNonNull(listener, "listener");
    return this;
  }

  @Override
  public Defcon.Builder auditor(Auditor auditor) {
    this.auditor = requireNonNull(auditor, "auditor");
    return this;
  }

  @Override
  public Defcon.Builder measureUsage() {
    measured = true;
    return this;
  }

  @Override
  public Defcon.Builder seed(long seed) {
    this.seed = seed;
    return this;
  }

  @Override
  public Defcon build() {
    Dispatcher dispatcher = dispatcher(workers, new RuntimeClock(null));
    return new DefconRuntime(
        dispatcher, new ThreadDriver(dispatcher, strategy), Entropy.secret(), measured);
  }

  @Override
  public Simulation buildSimulation(Instant start) {
    Dispatcher dispatcher = dispatcher(1, new RuntimeClock(requireNonNull(start, "start")));
    return new SimulatedRuntime(
        dispatcher, new CallerDriver(dispatcher), Entropy.seeded(seed), measured);
  }

  private Dispatcher dispatcher(int count, RuntimeClock clock) {
    return new Dispatcher(count, clock, new Quota(limits), new ListenerNotifier(listener, auditor));
  }
}
