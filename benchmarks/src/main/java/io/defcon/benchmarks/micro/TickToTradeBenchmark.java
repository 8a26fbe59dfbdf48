package io.defcon.benchmarks.micro;

import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.ContestantKind;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One pair diverges, its traders trade, and it comes back, with 20 traders in one JVM or in one
 * each.
 */
@State(Scope.Benchmark)
@SuppressWarnings({
  "NullAway.Init",
  "ThreadPriorityCheck"
}) // JMH calls start. The traders' JVMs need the core.
public class TickToTradeBenchmark {
  private static final int TRADERS = 20;

  @Param({"DEFCON", "GUAVA", "TCP_FILTERED", "AERON_FILTERED"})
  public ContestantKind kind;

  private final Workload workload = new Workload(TRADERS);
  private final int first = workload.traders.get(0).first();
  private final long couples =
      workload.traders.stream().filter(trader -> trader.first() == first).count() / 2;
  private final TradeCounter counter = new TradeCounter();
  private Contestant contestant;
  private long trades;

  /** Starts the contestant. */
  @Setup
  public void start() throws IOException {
    contestant = Trial.start(kind, workload, counter, false);
    contestant.tick(first, Workload.price(first));
  }

  /** Two ticks, and the wait for the last trade. */
  @Benchmark
  public void tickToTrade() {
    contestant.tick(first + 1, Workload.price(first + 1));
    contestant.tick(first + 1, Workload.price(Workload.spikeOf(first)));
    trades += couples;
    counter.await(trades, Thread::yield);
  }

  /** Checks the counts. */
  @TearDown
  public void stop() {
    try (Contestant closing = contestant) {
      if (!closing.counts().equals(new Workload.Counts(2 * trades, 2 * trades, trades))) {
        throw new IllegalStateException(
            "The run is void: " + closing.counts() + " for " + trades + " trades.");
      }
    }
  }
}
