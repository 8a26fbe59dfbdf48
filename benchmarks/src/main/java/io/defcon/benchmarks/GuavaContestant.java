package io.defcon.benchmarks;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import io.defcon.benchmarks.logic.Divergence;
import io.defcon.benchmarks.logic.Matcher;
import java.util.Arrays;

/**
 * Guava's EventBus at its best: synchronous, without locks around handlers, and with a bus for each
 * symbol and each trader so that nothing is filtered. It has no labels and no isolation.
 */
final class GuavaContestant implements Contestant {
  record Tick(int symbol, double price) {}

  record Signal(double price) {}

  record Order(String symbol, boolean buying, double price, String name) {}

  record Trade(String symbol, double price, Order buy, Order sell) {}

  private final EventBus[] tickBuses = new EventBus[Workload.SYMBOLS];
  private final EventBus orderBus = new EventBus();
  private final EventBus tradeBus = new EventBus();
  private long signals;
  private long orders;
  private long trades;

  GuavaContestant(Workload workload) {
    Arrays.setAll(tickBuses, i -> new EventBus());
    for (Workload.Trader trader : workload.traders) {
      EventBus signalBus = new EventBus();
      signalBus.register(new Trader(trader));
      Monitor monitor = new Monitor(trader.first(), signalBus);
      tickBuses[trader.first()].register(monitor);
      tickBuses[trader.first() + 1].register(monitor);
    }
    orderBus.register(new Broker());
    tradeBus.register(new Tape());
  }

  static final class Monitor {
    private final Divergence divergence = new Divergence();
    private final int first;
    private final EventBus signalBus;

    Monitor(int first, EventBus signalBus) {
      this.first = first;
      this.signalBus = signalBus;
    }

    @Subscribe
    @AllowConcurrentEvents
    void on(Tick tick) {
      if (divergence.onPrice(tick.symbol == first, tick.price)) {
        signalBus.post(new Signal(divergence.price()));
      }
    }
  }

  final class Trader {
    private final Workload.Trader self;

    Trader(Workload.Trader self) {
      this.self = self;
    }

    @Subscribe
    @AllowConcurrentEvents
    void on(Signal signal) {
      signals++;
      orderBus.post(
          new Order(Workload.symbol(self.first()), self.buying(), signal.price, self.name()));
    }
  }

  final class Broker {
    private final Matcher<Order> matcher = new Matcher<>();

    @Subscribe
    @AllowConcurrentEvents
    void on(Order order) {
      orders++;
      Order other = matcher.match(order.symbol, order.buying, order);
      if (other != null) {
        tradeBus.post(
            new Trade(
                order.symbol,
                order.price,
                order.buying ? order : other,
                order.buying ? other : order));
      }
    }
  }

  final class Tape {
    @Subscribe
    @AllowConcurrentEvents
    void on(Trade trade) {
      trades++;
    }
  }

  @Override
  public void tick(int symbol, double price) {
    tickBuses[symbol].post(new Tick(symbol, price));
  }

  @Override
  public long trades() {
    return trades;
  }

  @Override
  public Workload.Counts counts() {
    return new Workload.Counts(signals, orders, trades);
  }

  @Override
  public void close() {}
}
