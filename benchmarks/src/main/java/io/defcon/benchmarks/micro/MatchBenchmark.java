package io.defcon.benchmarks.micro;

import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import java.time.Instant;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * An event for one receiver among many, from its creation to the end of the handler, on one thread.
 * The receiver is always one of the same thousand, or any of them all.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls start.
public class MatchBenchmark {
  private static final int BATCH = 32;
  private static final int BAND = 10;
  private static final int HOT = 1_000;

  @Param({"equality", "range"})
  public String filter;

  @Param({"10", "1000", "1000000", "1000000 any"})
  public String subscriptions;

  private final SplittableRandom random = new SplittableRandom(1);
  private Simulation simulation;
  private Port port;
  private int targets;
  private int stride;
  private long sent;
  private long received;

  /** Subscribes. */
  @Setup
  public void start() {
    int count = Integer.parseInt(subscriptions.replace(" any", ""));
    targets = subscriptions.endsWith("any") ? count : Math.min(count, HOT);
    stride = count / targets;
    simulation = Defcon.builder().buildSimulation(Instant.EPOCH);
    port = simulation.openPort("host", Label.PUBLIC);
    EventHandler handler = event -> received++;
    for (long low = 0; low < (long) count * BAND; low += BAND) {
      port.subscribe(
          filter.equals("range")
              ? Filter.ge("price", low).and(Filter.lt("price", low + BAND))
              : Filter.eq("price", low),
          handler);
      simulation.run();
    }
  }

  /** One batch. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void match() {
    for (int i = 0; i < BATCH; i++) {
      port.publish(
          port.createEvent().addPart("price", (long) random.nextInt(targets) * stride * BAND));
    }
    simulation.run();
    sent += BATCH;
  }

  /** Each event had one receiver. */
  @TearDown
  public void check() {
    if (received != sent) {
      throw new IllegalStateException(
          "The run is void: " + sent + " events gave " + received + " deliveries.");
    }
  }
}
