package io.defcon.demo.host;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Queues;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Unit;
import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.books.OrderLedger;
import io.defcon.demo.host.books.PartyAccount;
import io.defcon.demo.host.books.RogueCounter;
import io.defcon.demo.host.nodes.NodeProcesses;
import io.defcon.demo.host.nodes.PlatformNode;
import io.defcon.demo.host.recording.DayRecord;
import io.defcon.demo.host.recording.DayRecorder;
import io.defcon.demo.host.setup.FailureListener;
import io.defcon.demo.host.setup.HostOptions;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.host.setup.TraderStrategies;
import io.defcon.demo.host.setup.TradingSettings;
import io.defcon.demo.host.setup.UserStrategy;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.ticks.Tick;
import io.defcon.host.Defcon;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the whole platform over some ticks. */
public final class TradingDay {
  private static final long QUOTA = 900;

  // Files replay on the market's clock. Threads run on the wall's, far faster than the market did.
  private static final Duration MARKET_REST = Duration.ofSeconds(1);
  private static final Duration MARKET_AUDIT = Duration.ofSeconds(2);
  private static final Duration WALL_REST = Duration.ofMillis(5);
  private static final Duration NODES_REST = Duration.ofMillis(100);
  private static final Duration WALL_AUDIT = Duration.ofMillis(250);

  private static final int KEPT_LOG_LINES = 50;
  private static final int KEPT_LOG_CHARS = 500;

  /** The summary of a run, and its record if one was asked for. */
  public record Outcome(DaySummary summary, @Nullable DayRecord dayRecord) {}

  private final TradingSettings settings;
  private final FailureListener failures;
  private final OrderLedger ledger;
  private final Map<String, BigDecimal> prices = new HashMap<>();
  private final RogueCounter rogueCounter = new RogueCounter();
  private final @Nullable UserStrategy userStrategy;
  private final @Nullable DayRecorder recorder;
  private final @Nullable PlatformNode platformNode;
  private final int nodes;
  private final LongFunction<DaySummary.Rogue> rogue;
  private final TickFeed feed;
  private long sent;
  private double seconds;

  private TradingDay(
      Defcon defcon,
      TradingSettings settings,
      HostOptions options,
      long count,
      FailureListener failures,
      @Nullable PlatformNode platformNode) {
    this.platformNode = platformNode;
    this.nodes = options.nodes();
    this.settings = settings;
    this.failures = failures;
    boolean simulated = settings.workers() == 0;
    Platform platform =
        PartyDeployer.newPlatform(
            defcon,
            simulated ? MARKET_REST : platformNode == null ? WALL_REST : NODES_REST,
            simulated ? MARKET_AUDIT : WALL_AUDIT,
            QUOTA);
    Class<? extends Unit> strategy = options.strategy();
    userStrategy = strategy == null ? null : new UserStrategy(defcon, strategy);
    recorder = options.recorded() ? new DayRecorder(defcon, settings, count) : null;
    ledger =
        new OrderLedger(recorder == null ? (trader, symbol, shares, price) -> {} : recorder.market);

    UnaryOperator<Tap> outside = userStrategy == null ? tap -> tap : userStrategy::outside;
    SubscriptionOptions inline = SubscriptionOptions.defaults().inline();
    defcon.tap(OrderLedger.EVENTS, inline.asPublished(), outside.apply(ledger));
    defcon.tap(RogueCounter.EVENTS, inline.asPublished(), rogueCounter);
    if (recorder != null) {
      defcon.tap(Filter.any(), inline, outside.apply(recorder));
    }
    PartyDeployer parties = new PartyDeployer(defcon, platform, options.isolation());
    parties.deployPlatform();
    if (platformNode == null) {
      parties.deployTraders(TraderStrategies.of(settings));
    } else {
      platformNode.deal(platform, TraderStrategies.of(settings)).forEach(parties::deployTrader);
    }
    if (userStrategy != null) {
      userStrategy.deploy(parties, settings.pairs().get(0), failures);
    }
    if (platformNode == null) {
      UnitHandle handle = parties.deploy(PartyDeployer.ROGUE, PartyDeployer.ROGUE, parties.rogue());
      rogue = accepted -> rogueCounter.result(handle.counters(), accepted);
    } else {
      rogue = platformNode::rogue;
    }
    feed = new TickFeed(defcon, platform, settings.ticksPerSecond(), ledger::onSend);
  }

  /** Runs the ticks, of which there are {@code count}. */
  public static Outcome run(
      TradingSettings settings, Iterable<Tick> ticks, long count, HostOptions options) {
    Queue<String> log = Queues.synchronizedQueue(EvictingQueue.create(KEPT_LOG_LINES));
    FailureListener failures =
        new FailureListener(
            options.log().andThen(line -> log.add(Ascii.truncate(line, KEPT_LOG_CHARS, ""))));
    Defcon.Builder builder = Defcon.builder().listener(failures).seed(settings.seed());
    TradingDay day;
    try (Defcon defcon =
            settings.workers() == 0
                ? builder.buildSimulation(ticks.iterator().next().time())
                : builder.workers(settings.workers()).build();
        NodeProcesses processes = options.nodes() > 1 ? new NodeProcesses() : null;
        PlatformNode platformNode =
            processes == null
                ? null
                : new PlatformNode(defcon, processes, settings, options, failures)) {
      day = new TradingDay(defcon, settings, options, count, failures, platformNode);
      day.trade(ticks, options.progress());
    } catch (IOException e) {
      throw new RunFailedException("the nodes cannot be started: " + e);
    }
    failures.check();
    DaySummary summary = day.summarise();
    return new Outcome(
        summary,
        day.recorder == null
            ? null
            : day.recorder.finish(summary, day.ledger.tickToTrade, List.copyOf(log)));
  }

  private void trade(Iterable<Tick> ticks, LongConsumer progress) {
    awaitAllNodes();
    long start = System.nanoTime();
    for (Tick tick : ticks) {
      failures.check();
      sent++;
      if (userStrategy != null) {
        userStrategy.onTick();
      }
      if (recorder != null) {
        recorder.onSend(sent, tick);
      }
      feed.send(sent, tick);
      if (platformNode != null) {
        platformNode.onSent(sent);
      }
      prices.put(tick.symbol(), tick.price());
      progress.accept(sent);
    }
    awaitAllNodes();
    seconds = (System.nanoTime() - start) / 1e9;
    if (userStrategy != null) {
      userStrategy.leave();
    }
    feed.awaitQuiet(
        () -> {
          failures.check();
          // The end of the last order may have set off another, which is still on its way.
          long orders = ledger.orders;
          boolean settled = ledger.isSettled();
          awaitAllNodes();
          return settled && ledger.isSettled() && orders == ledger.orders;
        });
    feed.endDay();
    awaitAllNodes();
  }

  private void awaitAllNodes() {
    feed.awaitIdle();
    if (platformNode != null) {
      platformNode.sync();
      feed.awaitIdle();
    }
  }

  private DaySummary summarise() {
    PartyAccount all = new PartyAccount();
    List<DaySummary.Result> results = new ArrayList<>();
    ledger.statements.forEach(
        (party, account) -> {
          all.add(account);
          if (party.startsWith(PartyDeployer.TRADER_PREFIX)) {
            results.add(new DaySummary.Result(party, account.worth(prices).stripTrailingZeros()));
          }
        });
    Comparator<DaySummary.Result> byProfit = Comparator.comparing(DaySummary.Result::pnl);
    return new DaySummary(
        DaySummary.VERSION,
        settings.workers() == 0 ? "simulation" : "threaded",
        nodes,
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
        userStrategy == null ? null : strategyResult(userStrategy, results),
        rogue.apply(ledger.forgeriesAccepted()),
        new DaySummary.Timing(
            Math.round(seconds * 100) / 100.0, Math.round(sent / seconds), percentiles()));
  }

  private DaySummary.Strategy strategyResult(
      UserStrategy strategy, List<DaySummary.Result> results) {
    PartyAccount account = requireNonNull(ledger.statements.get(PartyDeployer.DESK));
    BigDecimal pnl = account.worth(prices).stripTrailingZeros();
    return new DaySummary.Strategy(
        strategy.className(),
        ledger.deskOrders,
        ledger.deskFills,
        account.positions(),
        pnl,
        1 + results.stream().filter(other -> other.pnl().compareTo(pnl) > 0).count());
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
