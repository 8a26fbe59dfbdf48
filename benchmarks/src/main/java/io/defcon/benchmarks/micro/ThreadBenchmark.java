package io.defcon.benchmarks.micro;

import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What {@link ContextBenchmark}'s operations cost with threads. */
@State(Scope.Benchmark)
public class ThreadBenchmark {
  private final Semaphore there = new Semaphore(0);
  private final Semaphore back = new Semaphore(0);
  private final Thread partner = new Thread(this::answer);

  /** Starts the other thread. */
  @Setup
  public void start() {
    partner.start();
  }

  private void answer() {
    try {
      while (true) {
        there.acquire();
        back.release();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** One thread wakes another that is parked. */
  @Benchmark
  @OperationsPerInvocation(2)
  public void handOff() throws InterruptedException {
    there.release();
    back.acquire();
  }

  /** A thread starts, does nothing and ends. */
  @Benchmark
  public void newThread() throws InterruptedException {
    Thread thread = new Thread(() -> {});
    thread.start();
    thread.join();
  }

  /** Ends the other thread. */
  @TearDown
  public void stop() {
    partner.interrupt();
  }
}
