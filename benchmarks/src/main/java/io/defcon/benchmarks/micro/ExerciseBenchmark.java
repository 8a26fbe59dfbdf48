package io.defcon.benchmarks.micro;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.runtime.UnitsJar;
import io.defcon.benchmarks.units.ExerciseUnit;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import java.io.IOException;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One {@link ExerciseUnit} on a threaded runtime. A batch is long enough to hide the hand-over. */
@State(Scope.Benchmark)
public abstract class ExerciseBenchmark {
  private static final int BATCH = 10_000;

  private final Defcon defcon =
      Defcon.builder().limits(Limits.defaults().with(Limit.CALLBACK_ALLOCATED_MIB, 4_096)).build();
  private final Port port = defcon.openPort("host", Label.PUBLIC);
  private final TradeCounter done = new TradeCounter();

  final void deploy(String operation, int size, boolean sandboxed) throws IOException {
    port.subscribe(
        Filter.exists("done"),
        SubscriptionOptions.defaults().inline(),
        event -> done.onTrade(operation));
    UnitSpec spec =
        (sandboxed ? UnitsJar.sandboxed(ExerciseUnit.class) : UnitSpec.of(ExerciseUnit.class))
            .config("operation", operation)
            .config("size", size);
    UnitHandle unit = sandboxed ? defcon.deploy("unit", spec) : defcon.deployTrusted("unit", spec);
    if (!unit.awaitStarted(Duration.ofMinutes(1))) {
      throw new IllegalStateException("The unit did not start.", unit.failure().orElse(null));
    }
  }

  /** One batch. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void call() {
    long next = done.trades() + 1;
    port.publish(port.createEvent().addPart("times", BATCH));
    done.await(next, Thread::onSpinWait);
  }

  /** Closes the runtime. */
  @TearDown
  public void stop() {
    defcon.close();
  }
}
