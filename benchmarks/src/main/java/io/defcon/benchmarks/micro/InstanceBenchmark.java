package io.defcon.benchmarks.micro;

import io.defcon.Label;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The whole life of a sandboxed instance: it is made, initialises its statics, starts and stops.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls start.
public class InstanceBenchmark {
  private static final int BATCH = 1_000;

  /** The {@link SampleJar}. */
  @Param("")
  public String jar;

  private Simulation simulation;
  private UnitHandle spawner;
  private UnitSpec child;
  private Port port;
  private long asked;

  /** Loads the jar. */
  @Setup
  public void start() throws IOException {
    simulation = Defcon.builder().buildSimulation(Instant.EPOCH);
    try (UnitJar loaded = Sandbox.create().load(Path.of(jar))) {
      spawner = simulation.deploy("spawner", UnitSpec.of(loaded.unitClass(SampleJar.UNIT)));
      child = UnitSpec.of(loaded.unitClass(SampleJar.CHILD));
    }
    port = simulation.openPort("host", Label.PUBLIC);
  }

  /** Started by another unit. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void child() {
    port.publish(port.createEvent().addPart("count", BATCH));
    simulation.run();
    asked += BATCH;
  }

  /** Started by the host. */
  @Benchmark
  public void deployment() {
    UnitHandle unit = simulation.deploy("unit", child);
    simulation.run();
    if (unit.state() != UnitHandle.State.STOPPED) {
      throw new IllegalStateException("The unit is " + unit.state());
    }
  }

  /** A child stops only if it had statics of its own. */
  @TearDown
  public void stop() {
    UnitHandle.Counters counters = spawner.counters();
    if (counters.descendantsStarted() != asked
        || counters.exceptions() > 0
        || !spawner.descendants().isEmpty()) {
      throw new IllegalStateException("Not every child started and stopped: " + counters);
    }
    simulation.close();
  }
}
