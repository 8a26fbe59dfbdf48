package io.defcon.isolation.limits;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

@Tag("slow")
class SimulatedLimitTest extends CallbackLimitContract {
  @Override
  Defcon build(Defcon.Builder builder) {
    return builder.buildSimulation(START);
  }

  /** The call ends by itself, long after the limit. */
  @Test
  void aUnitStuckInOneCallFailsWhenThatReturns() throws IOException {
    UnitHandle culprit =
        runBetweenNeighbours(
            Limits.defaults().with(Limit.CALLBACK_CPU_TIME, Duration.ofMillis(10)),
            "\"a\".repeat(100_000).indexOf(\"a\".repeat(50_000) + \"b\"); while (true) { }");
    assertFailed(culprit, Limit.CALLBACK_CPU_TIME);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void theLimitsHoldIfTheCallerIsAVirtualThread() throws Exception {
    FutureTask<Void> run =
        new FutureTask<>(
            () -> {
              assertStopped(Limit.CALLBACK_ALLOCATED_MIB, "while (true) { kept = new byte[100]; }");
              return null;
            });
    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, run);
    run.get();
  }
}
