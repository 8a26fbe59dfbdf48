package io.defcon.benchmarks.peers;

import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.YieldingWaitStrategy;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.util.Arrays;

/** The limit: plain calls, wired by hand, behind one Disruptor ring. */
public final class DisruptorContestant extends PeerContestant {
  private static final int SLOTS = 1 << 16;

  private static final class Entry {
    int symbol;
    double price;
  }

  private record Desk(Monitor monitor, Trader trader) {}

  private final Disruptor<Entry> disruptor =
      new Disruptor<>(
          Entry::new,
          SLOTS,
          com.lmax.disruptor.util.DaemonThreadFactory.INSTANCE,
          ProducerType.SINGLE,
          new YieldingWaitStrategy());
  private final RingBuffer<Entry> ring = disruptor.getRingBuffer();
  private final Desk[][] desks = new Desk[Workload.SYMBOLS / 2][];

  /** Starts the consumer. */
  public DisruptorContestant(Workload workload, TradeCounter counter) {
    super(counter);
    Arrays.setAll(
        desks,
        pair ->
            workload.traders.stream()
                .filter(trader -> trader.first() == 2 * pair)
                .map(trader -> new Desk(new Monitor(trader), newTrader(trader)))
                .toArray(Desk[]::new));
    disruptor.handleEventsWith((Entry tick, long sequence, boolean last) -> on(tick));
    disruptor.start();
  }

  private void on(Entry tick) {
    for (Desk desk : desks[tick.symbol / 2]) {
      Signal signal = desk.monitor.on(tick.symbol, tick.price);
      Trade trade = signal == null ? null : broker.on(desk.trader.on(signal));
      if (trade != null) {
        counter.onTrade(trade.symbol());
      }
    }
  }

  @Override
  public void tick(int symbol, double price) {
    long sequence = ring.next();
    ring.get(sequence).symbol = symbol;
    ring.get(sequence).price = price;
    ring.publish(sequence);
  }

  @Override
  public void close() {
    disruptor.shutdown();
  }
}
