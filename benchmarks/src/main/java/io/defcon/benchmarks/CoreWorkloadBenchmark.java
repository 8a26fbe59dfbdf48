package io.defcon.benchmarks;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Ticks a second, from the first tick of a batch to its last trade. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls start.
public class CoreWorkloadBenchmark {
  private static final int CYCLES_PER_BATCH = 100;
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

  @Param({"200", "2000"})
  public int traders;

  @Param({"defcon", "guava"})
  public String system;

  private Workload workload;
  private Contestant contestant;
  private long cycles;

  /** Starts the contestant. */
  @Setup
  public void start() throws IOException {
    workload = new Workload(traders);
    contestant = Contestant.start(system, workload);
  }

  /** Sends one batch, and waits for its last trade. */
  @Benchmark
  @OperationsPerInvocation(CYCLES_PER_BATCH * Workload.CYCLE)
  public void ticks() {
    Workload.feed(contestant, CYCLES_PER_BATCH);
    cycles += CYCLES_PER_BATCH;
    long trades = workload.expected(cycles).trades();
    long start = System.nanoTime();
    while (contestant.trades() < trades) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        workload.check(contestant, cycles);
      }
      LockSupport.parkNanos(1);
    }
  }

  /** Voids the run unless every signal, order and trade happened exactly once. */
  @TearDown(Level.Iteration)
  public void check() {
    workload.check(contestant, cycles);
  }

  /** Stops the contestant. */
  @TearDown
  public void stop() {
    contestant.close();
  }
}
