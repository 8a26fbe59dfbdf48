package io.defcon.benchmarks.trial;

import com.google.common.util.concurrent.Uninterruptibles;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.runtime.UnitsJar;
import io.defcon.benchmarks.units.RelayUnit;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** The measurements that are not of trading. Each takes a JVM of its own. */
public enum Probe {
  /** A runtime with 100,000 sandboxed units, each with a tag of its own and a subscription. */
  IDLE,
  /** Independent groups of units, whose handlers take a microsecond, on one worker and on two. */
  WORKERS;

  private static final int IDLE_UNITS = 100_000;
  private static final int GROUPS = 8;
  private static final int GROUP_SIZE = 4;
  private static final int HOPS = 25_000;
  private static final int ROUNDS = 11;
  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Takes a probe's name, and prints a line for each metric. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (valueOf(arguments[0]) == IDLE) {
      idle();
    } else {
      workers();
    }
    TrialJvm.printDone();
  }

  /** Runs it in a new JVM. */
  public Map<Metric, Double> fork(List<String> options) throws IOException, InterruptedException {
    TrialJvm jvm = new TrialJvm(Jvm.LARGE_HEAP, options, Probe.class, this);
    Map<Metric, Double> results = jvm.awaitStep();
    jvm.finish();
    return results;
  }

  private static UnitSpec relay(UnitSpec type, String group, int size, int steps) {
    return type.config("group", group)
        .config("place", 0)
        .config("size", size)
        .config("steps", steps);
  }

  private static void idle() throws IOException, InterruptedException {
    UnitSpec type = UnitsJar.sandboxed(RelayUnit.class);
    try (Defcon defcon = Defcon.builder().build()) {
      List<UnitHandle> units = new ArrayList<>();
      for (int i = 0; i < IDLE_UNITS; i++) {
        units.add(
            defcon.deploy(
                "unit-" + i,
                relay(type, "group-" + i, 1, 0).input(Label.secret(defcon.createTag("tag-" + i)))));
      }
      if (!defcon.awaitIdle(PATIENCE)
          || units.stream().anyMatch(unit -> unit.state() != UnitHandle.State.RUNNING)) {
        throw new IllegalStateException("The run is void: not every unit is running.");
      }
      TrialJvm.print(Metric.IDLE_UNITS_MIB, Jvm.liveHeapMib());
      Thread.sleep(8_000); // The JIT compiles the code that deployed them for seconds afterwards.
      long start = System.nanoTime();
      Duration before = processorTime();
      Thread.sleep(5_000);
      TrialJvm.print(
          Metric.IDLE_CORE_PERCENT,
          100.0 * processorTime().minus(before).toNanos() / (System.nanoTime() - start));
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static void workers() throws IOException {
    UnitSpec type = UnitsJar.sandboxed(RelayUnit.class);
    double[] ratios = new double[ROUNDS];
    Jvm.warmUp(
        () ->
            IntStream.of(1, 2).forEach(workers -> relayRate(type, workers, stepsInAMicrosecond())),
        Duration.ZERO,
        LONGEST_WARM_UP);
    int steps = stepsInAMicrosecond();
    for (int round = 0; round < ROUNDS; round++) {
      ratios[round] = relayRate(type, 2, steps) / relayRate(type, 1, steps);
    }
    Arrays.sort(ratios);
    TrialJvm.print(Metric.TWO_WORKERS_OVER_ONE, ratios[ROUNDS / 2]);
  }

  private static int stepsInAMicrosecond() {
    int steps = 100_000;
    long best = Long.MAX_VALUE;
    long value = 1;
    for (int i = 0; i < 100 || value == 0; i++) {
      long start = System.nanoTime();
      value = RelayUnit.work(value + 1, steps);
      best = Math.min(best, System.nanoTime() - start);
    }
    return (int) (1_000L * steps / best);
  }

  private static double relayRate(UnitSpec type, int workers, int steps) {
    try (Defcon defcon = Defcon.builder().workers(workers).build()) {
      CountDownLatch finished = new CountDownLatch(GROUPS);
      IntStream.range(0, GROUPS)
          .forEach(group -> defcon.deploy("group", relay(type, "g" + group, GROUP_SIZE, steps)));
      Port port = defcon.openPort("host", Label.PUBLIC);
      port.subscribe(
          Filter.eq("to", "host"),
          SubscriptionOptions.defaults().inline(),
          event -> finished.countDown());
      defcon.awaitIdle(PATIENCE);
      long start = System.nanoTime();
      for (int group = 0; group < GROUPS; group++) {
        port.publish(
            port.createEvent()
                .addPart("to", "g" + group + "-0")
                .addPart("left", HOPS)
                .addPart("value", 1));
      }
      if (!Uninterruptibles.awaitUninterruptibly(finished, PATIENCE)) {
        throw new IllegalStateException("The run is void: not every group finished.");
      }
      return 1e9 * GROUPS * HOPS / (System.nanoTime() - start);
    }
  }
}
