package io.defcon.benchmarks.peers;

import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.MessageConsumerOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Vert.x event bus at its best: one event loop, local consumers, an address for each symbol and
 * each trader, and a codec that does not copy.
 */
public final class VertxContestant extends PeerContestant {
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final io.vertx.core.eventbus.EventBus bus = vertx.eventBus();
  private final DeliveryOptions local =
      new DeliveryOptions().setLocalOnly(true).setCodecName("same");
  private final boolean[] watched = new boolean[Workload.SYMBOLS];

  /** Registers the consumers, on the event loop. */
  public VertxContestant(Workload workload, TradeCounter counter) {
    super(counter);
    bus.registerCodec(new SameObject());
    CompletableFuture.runAsync(
            () -> wire(workload), task -> vertx.runOnContext(unused -> task.run()))
        .join();
  }

  private void wire(Workload workload) {
    consume("trades", (Trade trade) -> counter.onTrade(trade.symbol()));
    consume("orders", (Order order) -> send("trades", broker.on(order)));
    for (Workload.Trader self : workload.traders) {
      Trader trader = newTrader(self);
      Monitor monitor = new Monitor(self);
      consume(self.name(), (Signal signal) -> send("orders", trader.on(signal)));
      for (int symbol : List.of(self.first(), self.first() + 1)) {
        watched[symbol] = true;
        consume(
            Workload.symbol(symbol),
            (Tick tick) -> send(self.name(), monitor.on(tick.symbol(), tick.price())));
      }
    }
  }

  private <T> void consume(String address, Consumer<T> handler) {
    bus.<T>consumer(
        new MessageConsumerOptions()
            .setAddress(address)
            .setLocalOnly(true)
            .setMaxBufferedMessages(Integer.MAX_VALUE),
        message -> handler.accept(message.body()));
  }

  private void send(String address, @Nullable Object message) {
    if (message != null) {
      bus.send(address, message, local);
    }
  }

  /** A tick that nobody consumes would cost an exception. */
  @Override
  public void tick(int symbol, double price) {
    if (watched[symbol]) {
      bus.publish(Workload.symbol(symbol), new Tick(symbol, price), local);
    }
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private static final class SameObject implements MessageCodec<Object, Object> {
    @Override
    public void encodeToWire(Buffer buffer, Object message) {
      throw new UnsupportedOperationException("The codec is for local messages.");
    }

    @Override
    public Object decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("The codec is for local messages.");
    }

    @Override
    public Object transform(Object message) {
      return message;
    }

    @Override
    public String name() {
      return "same";
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
