package io.defcon.benchmarks;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.units.BrokerUnit;
import io.defcon.benchmarks.units.TraderUnit;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** DEFCON with everything on: labels, the sandbox and the default limits. One worker. */
final class DefconContestant implements Contestant {
  private final Defcon defcon = Defcon.builder().build();
  private final List<UnitHandle> traders = new ArrayList<>();
  private final AtomicLong trades = new AtomicLong();
  private final UnitHandle broker;
  private final Port feed;

  DefconContestant(Workload workload) throws IOException {
    Tag exchange = defcon.createTag("exchange");
    Tag pool = defcon.createTag("broker");
    broker =
        defcon.deployTrusted(
            "broker",
            UnitSpec.of(BrokerUnit.class)
                .input(Label.secret(pool))
                .declassify(pool)
                .output(Label.endorsed(pool)));
    try (UnitJar jar = Sandbox.create().load(unitJar())) {
      UnitSpec spec =
          UnitSpec.of(jar.unitClass(TraderUnit.class.getName()))
              .config("exchange", exchange)
              .config("broker", pool);
      for (Workload.Trader trader : workload.traders) {
        traders.add(
            defcon.deploy(
                trader.name(),
                spec.config("name", trader.name())
                    .config("buying", trader.buying())
                    .config("first", Workload.symbol(trader.first()))
                    .config("second", Workload.symbol(trader.first() + 1))));
      }
    }
    defcon
        .openPort("trades", Label.endorsed(pool))
        .subscribe(
            Filter.eq("type", "trade"),
            SubscriptionOptions.defaults().inline(),
            trade -> trades.setRelease(trades.getPlain() + 1));
    feed = defcon.openPort("feed", Label.endorsed(exchange));
    awaitIdle();
  }

  static Path unitJar() throws IOException {
    try {
      return Path.of(
              DefconContestant.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          .resolveSibling("units")
          .resolve("benchmarks-units.jar");
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void tick(int symbol, double price) {
    feed.publish(
        feed.createEvent()
            .addPart("type", "tick")
            .addPart("symbol", Workload.symbol(symbol))
            .addPart("price", price));
  }

  @Override
  public long trades() {
    return trades.get();
  }

  /** A trader's family publishes signals and orders, and the broker receives the orders. */
  @Override
  public Workload.Counts counts() {
    awaitIdle();
    long orders = broker.counters().deliveries();
    long published = traders.stream().mapToLong(trader -> trader.counters().published()).sum();
    return new Workload.Counts(published - orders, orders, trades.get());
  }

  private void awaitIdle() {
    if (!defcon.awaitIdle(Duration.ofMinutes(1))) {
      throw new IllegalStateException("The runtime did not become idle.");
    }
  }

  @Override
  public void close() {
    defcon.close();
  }
}
