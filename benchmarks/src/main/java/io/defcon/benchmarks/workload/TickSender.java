package io.defcon.benchmarks.workload;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Sends whole cycles of ticks to a contestant, round-robin over the symbols, and checks the counts.
 */
public final class TickSender {
  /** So that a contestant with unbounded queues is not measured on their growth. */
  private static final int CYCLES_IN_FLIGHT = 16;

  private static final long PAUSE_NANOS = 20_000;
  private static final int HISTOGRAM_DIGITS = 3;

  private final Workload workload;
  private final Contestant contestant;
  private final TradeCounter counter;
  private long cycles;

  /** Takes the trade counter that the contestant writes to. */
  public TickSender(Workload workload, Contestant contestant, TradeCounter counter) {
    this.workload = workload;
    this.contestant = contestant;
    this.counter = counter;
  }

  /** Sends as fast as the contestant goes. Returns the ticks a second, up to the last trade. */
  public double flatOut(Duration atLeast) {
    long first = cycles;
    long start = System.nanoTime();
    do {
      sendCycle();
    } while (System.nanoTime() - start < atLeast.toNanos());
    awaitCycle(cycles);
    double rate = (cycles - first) * Workload.CYCLE * 1e9 / (System.nanoTime() - start);
    check();
    return rate;
  }

  /** Sends that many cycles as fast as the contestant goes. */
  public void send(long count) {
    for (long i = 0; i < count; i++) {
      sendCycle();
    }
    awaitCycle(cycles);
    check();
  }

  private void sendCycle() {
    for (int tick = 0; tick < Workload.CYCLE; tick++) {
      contestant.tick(tick % Workload.SYMBOLS, Workload.price(tick));
    }
    cycles++;
    awaitCycle(Math.max(0, cycles - CYCLES_IN_FLIGHT));
  }

  /** Sends at a fixed rate. Returns the nanoseconds to each trade from when its tick was due. */
  @SuppressWarnings(
      "ThreadPriorityCheck") // A feed that spun would starve a contestant of several threads.
  public Histogram paced(int ticksPerSecond, int count) {
    long gap = TimeUnit.SECONDS.toNanos(1) / ticksPerSecond;
    Histogram latencies = new Histogram(TimeUnit.MINUTES.toNanos(10), HISTOGRAM_DIGITS);
    Map<String, PairClock> clocks = new HashMap<>();
    long start = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(10);
    workload.traders.forEach(
        trader ->
            clocks.computeIfAbsent(
                    Workload.symbol(trader.first()), symbol -> new PairClock(trader.first()))
                .traders++);
    counter.observe(
        symbol ->
            latencies.recordValue(
                System.nanoTime() - start - gap * requireNonNull(clocks.get(symbol)).nextCause()));
    for (long sent = 0; sent < (long) count * Workload.CYCLE; sent++) {
      while (System.nanoTime() - start < sent * gap) {
        Thread.yield();
      }
      int tick = (int) (sent % Workload.CYCLE);
      contestant.tick(tick % Workload.SYMBOLS, Workload.price(tick));
    }
    cycles += count;
    awaitCycle(cycles);
    counter.observe(null);
    check();
    return latencies;
  }

  /** Works out which tick caused each trade of one pair, so that no event need carry a time. */
  private static final class PairClock {
    private final int first;
    int traders;
    private long trades;

    PairClock(int first) {
      this.first = first;
    }

    long nextCause() {
      return 2 * trades++ / traders * Workload.CYCLE + Workload.spikeOf(first);
    }
  }

  private void awaitCycle(long cycle) {
    counter.await(workload.expected(cycle).trades(), () -> LockSupport.parkNanos(PAUSE_NANOS));
  }

  private void check() {
    Workload.Counts actual = contestant.counts();
    if (!actual.equals(workload.expected(cycles))) {
      throw new IllegalStateException(
          "The run is void: expected " + workload.expected(cycles) + ", got " + actual);
    }
  }
}
