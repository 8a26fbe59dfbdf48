package io.defcon.demo.host;

import io.defcon.SubscriptionOptions;
import io.defcon.demo.market.Tick;
import io.defcon.demo.shared.Platform;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Runs the whole platform over some ticks. */
public final class TradingDay {
  private static final long QUOTA = 900;

  // Files replay on the market's clock. Threads run on the wall's, far faster than the market did.
  private static final Duration MARKET_REST = Duration.ofSeconds(1);
  private static final Duration MARKET_AUDIT = Duration.ofSeconds(2);
  private static final Duration WALL_REST = Duration.ofMillis(5);
  private static final Duration WALL_AUDIT = Duration.ofMillis(250);

  private final Settings settings;
  private final Iterable<Tick> ticks;
  private final SendTimes sendTimes = new SendTimes();
  private final Ledger ledger = new Ledger(sendTimes);
  private final Map<String, BigDecimal> prices = new HashMap<>();
  private final RogueWatch rogueWatch = new RogueWatch();
  private final Trouble trouble = new Trouble();
  private long sent;

  private TradingDay(Settings settings, Iterable<Tick> ticks) {
    this.settings = settings;
    this.ticks = ticks;
  }

  /** Tells {@code progress} how many ticks have been sent, after each. */
  public static Summary run(Settings settings, Iterable<Tick> ticks, LongConsumer progress) {
    return new TradingDay(settings, ticks).run(progress);
  }

  private Summary run(LongConsumer progress) {
    boolean simulated = settings.workers() == 0;
    Defcon.Builder builder = Defcon.builder().listener(trouble).seed(settings.seed());
    UnitHandle rogue;
    double seconds;
    try (Defcon defcon =
        simulated
            ? builder.buildSimulation(ticks.iterator().next().time())
            : builder.workers(settings.workers()).build()) {
      Platform platform =
          Parties.newPlatform(
              defcon,
              simulated ? MARKET_REST : WALL_REST,
              simulated ? MARKET_AUDIT : WALL_AUDIT,
              QUOTA);
      SubscriptionOptions inline = SubscriptionOptions.defaults().asPublished().inline();
      defcon.tap(Ledger.EVENTS, inline, ledger);
      defcon.tap(RogueWatch.EVENTS, inline, rogueWatch);
      Parties parties = new Parties(defcon, platform);
      parties.deployPlatform();
      parties.deployTraders(Population.of(settings));
      rogue = defcon.deploy(Parties.ROGUE, parties.rogue());

      Feed feed = new Feed(defcon, platform, settings.ticksPerSecond(), sendTimes);
      feed.awaitIdle();
      long start = System.nanoTime();
      for (Tick tick : ticks) {
        trouble.check();
        feed.send(++sent, tick);
        prices.put(tick.symbol(), tick.price());
        progress.accept(sent);
      }
      feed.awaitIdle();
      seconds = (System.nanoTime() - start) / 1e9;
      feed.awaitQuiet(
          () -> {
            trouble.check();
            return ledger.isSettled();
          });
      feed.endDay();
    }
    trouble.check();
    return summarise(rogueWatch.result(rogue.counters(), ledger.forgeriesAccepted()), seconds);
  }

  private Summary summarise(Summary.Rogue rogue, double seconds) {

    Account all = new Account();
    List<Summary.Result> results = new ArrayList<>();
    ledger.statements.forEach(
        (party, account) -> {
          all.add(account);
          if (party.startsWith(Parties.TRADER_PREFIX)) {
            results.add(new Summary.Result(party, account.worth(prices).stripTrailingZeros()));
          }
        });
    Comparator<Summary.Result> byProfit = Comparator.comparing(Summary.Result::pnl);
    return new Summary(
        Summary.VERSION,
        settings.workers() == 0 ? "simulation" : "threaded",
        results.size(),
        sent,
        ledger.republished,
        ledger.entries + ledger.exits,
        ledger.entries,
        ledger.exits,
        ledger.orders,
        ledger.cancels,
        ledger.trades,
        2 * ledger.trades,
        ledger.exchangeFills,
        ledger.warnings,
        ledger.selfCrosses,
        all.grossShares(),
        all.cash().stripTrailingZeros(),
        Collections.max(results, byProfit),
        Collections.min(results, byProfit),
        rogue,
        new Summary.Timing(
            Math.round(seconds * 100) / 100.0, Math.round(sent / seconds), percentiles()));
  }

  private Map<String, Double> percentiles() {
    Map<String, Double> micros = new LinkedHashMap<>();
    if (ledger.tickToTrade.getTotalCount() > 0) {
      for (String percentile : List.of("50", "70", "99", "99.9")) {
        long nanos = ledger.tickToTrade.getValueAtPercentile(Double.parseDouble(percentile));
        micros.put("p" + percentile, Math.round(nanos / 100.0) / 10.0);
      }
    }
    return micros;
  }
}
