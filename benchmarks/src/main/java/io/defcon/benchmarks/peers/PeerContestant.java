package io.defcon.benchmarks.peers;

import io.defcon.benchmarks.logic.Divergence;
import io.defcon.benchmarks.logic.OrderMatcher;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A contestant that passes plain objects between the steps of the core workload. Each step has one
 * thread at a time.
 */
public abstract class PeerContestant implements Contestant {
  /** A price. */
  public record Tick(int symbol, double price) {}

  /** A monitor's word to its trader. */
  public record Signal(double price) {}

  /** A trader's word to the broker. */
  public record Order(String symbol, boolean buying, double price, String name) {}

  /** Two orders that met. */
  public record Trade(String symbol, double price, Order buy, Order sell) {}

  /** One trader's pair monitor. */
  public static final class Monitor {
    private final Divergence divergence = new Divergence();
    private final int first;

    /** Watches this trader's pair. */
    public Monitor(Workload.Trader trader) {
      first = trader.first();
    }

    /** The signal, if there is one. */
    public @Nullable Signal on(int symbol, double price) {
      return divergence.onPrice(symbol == first, price) ? new Signal(divergence.price()) : null;
    }
  }

  /** A trader. */
  public static final class Trader {
    private final Workload.Trader self;
    private long signals;

    /** Makes one that has had no signal. */
    public Trader(Workload.Trader self) {
      this.self = self;
    }

    /** Its order. */
    public Order on(Signal signal) {
      signals++;
      return new Order(Workload.symbol(self.first()), self.buying(), signal.price, self.name());
    }

    /** How many it has had. */
    public long signals() {
      return signals;
    }
  }

  /** The broker. */
  public static final class Broker {
    private final OrderMatcher<Order> matcher = new OrderMatcher<>();
    private long orders;

    /** The trade, if there is one. */
    public @Nullable Trade on(Order order) {
      orders++;
      Order other = matcher.match(order.symbol, order.buying, order);
      return other == null
          ? null
          : new Trade(
              order.symbol,
              order.price,
              order.buying ? order : other,
              order.buying ? other : order);
    }

    /** How many it has had. */
    public long orders() {
      return orders;
    }
  }

  private final List<Trader> traders = new ArrayList<>();
  final TradeCounter counter;
  final Broker broker = new Broker();

  PeerContestant(TradeCounter counter) {
    this.counter = counter;
  }

  Trader newTrader(Workload.Trader self) {
    Trader trader = new Trader(self);
    traders.add(trader);
    return trader;
  }

  /** Reading the trade counter first makes the other threads' counts visible. */
  @Override
  public final Workload.Counts counts() {
    long trades = counter.trades();
    return new Workload.Counts(
        traders.stream().mapToLong(Trader::signals).sum(), broker.orders(), trades);
  }
}
