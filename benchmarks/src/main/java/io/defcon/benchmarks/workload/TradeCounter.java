package io.defcon.benchmarks.workload;

import com.lmax.disruptor.Sequence;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where every contestant's trades end. One thread at a time writes to it. */
public final class TradeCounter {
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Sequence trades = new Sequence(0);
  private volatile @Nullable Consumer<String> observer;

  /** Notes a trade. */
  public void onTrade(String symbol) {
    Consumer<String> now = observer;
    if (now != null) {
      now.accept(symbol);
    }
    trades.set(trades.get() + 1);
  }

  /** Any thread. */
  public long trades() {
    return trades.get();
  }

  /** Shows each later trade's symbol to an observer, or to none. */
  public void observe(@Nullable Consumer<String> next) {
    observer = next;
  }

  /** Calls {@code pause} until there have been that many trades. */
  public void await(long count, Runnable pause) {
    if (trades() >= count) {
      return;
    }
    long start = System.nanoTime();
    while (trades() < count) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw new IllegalStateException(
            "The run is void: " + trades() + " trades of " + count + " came.");
      }
      pause.run();
    }
  }
}
