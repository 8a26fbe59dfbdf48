package io.defcon.benchmarks.micro;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.benchmarks.runtime.UnitsJar;
import io.defcon.benchmarks.units.RelayUnit;
import io.defcon.benchmarks.units.SessionsUnit;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Switching between sandboxed units, and making them, on a threaded runtime. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls start.
public class ContextBenchmark {
  private static final int BATCH = 1_000;

  private final TradeCounter done = new TradeCounter();
  private Defcon defcon;
  private Port port;

  /** Deploys the units. */
  @Setup
  public void start() throws IOException {
    defcon = Defcon.builder().build();
    port = defcon.openPort("host", Label.PUBLIC);
    port.subscribe(
        Filter.eq("to", "host"),
        SubscriptionOptions.defaults().inline(),
        event -> done.onTrade(""));
    defcon.deploy("sessions", UnitsJar.sandboxed(SessionsUnit.class));
    defcon.deploy(
        "relay",
        UnitsJar.sandboxed(RelayUnit.class)
            .config("steps", 0)
            .config("group", "g")
            .config("place", 0)
            .config("size", 2));
  }

  /** One unit publishes, and the other's handler runs. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void passControl() {
    run(port.createEvent().addPart("to", "g-0").addPart("left", BATCH).addPart("value", 0));
  }

  /** An event is published, and an instance is made for it, handles it and stops. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void freshInstance() {
    run(port.createEvent().addPart("sessions", BATCH));
  }

  private void run(Event batch) {
    long next = done.trades() + 1;
    port.publish(batch);
    done.await(next, Thread::onSpinWait);
  }

  /** Closes the runtime. */
  @TearDown
  public void stop() {
    defcon.close();
  }
}
