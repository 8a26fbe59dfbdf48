package io.defcon.benchmarks.peers;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.util.Arrays;

/**
 * Guava's EventBus at its best: synchronous, without locks around handlers, and with a bus for each
 * symbol and each trader so that nothing is filtered.
 */
public final class GuavaContestant extends PeerContestant {
  private final EventBus[] tickBuses = new EventBus[Workload.SYMBOLS];

  /** Wires it. */
  public GuavaContestant(Workload workload, TradeCounter counter) {
    super(counter);
    Arrays.setAll(tickBuses, i -> new EventBus());
    EventBus orders = new EventBus();
    EventBus trades = new EventBus();
    for (Workload.Trader trader : workload.traders) {
      EventBus signals = new EventBus();
      signals.register(new OnSignal(newTrader(trader), orders));
      OnTick monitor = new OnTick(new Monitor(trader), signals);
      tickBuses[trader.first()].register(monitor);
      tickBuses[trader.first() + 1].register(monitor);
    }
    orders.register(new OnOrder(broker, trades));
    trades.register(new OnTrade(counter));
  }

  record OnTick(Monitor monitor, EventBus out) {
    @Subscribe
    @AllowConcurrentEvents
    void on(Tick tick) {
      Signal signal = monitor.on(tick.symbol(), tick.price());
      if (signal != null) {
        out.post(signal);
      }
    }
  }

  record OnSignal(Trader trader, EventBus out) {
    @Subscribe
    @AllowConcurrentEvents
    void on(Signal signal) {
      out.post(trader.on(signal));
    }
  }

  record OnOrder(Broker broker, EventBus out) {
    @Subscribe
    @AllowConcurrentEvents
    void on(Order order) {
      Trade trade = broker.on(order);
      if (trade != null) {
        out.post(trade);
      }
    }
  }

  record OnTrade(TradeCounter counter) {
    @Subscribe
    @AllowConcurrentEvents
    void on(Trade trade) {
      counter.onTrade(trade.symbol());
    }
  }

  @Override
  public void tick(int symbol, double price) {
    tickBuses[symbol].post(new Tick(symbol, price));
  }

  @Override
  public void close() {}
}
