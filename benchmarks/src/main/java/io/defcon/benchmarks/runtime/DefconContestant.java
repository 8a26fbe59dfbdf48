package io.defcon.benchmarks.runtime;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.units.BrokerUnit;
import io.defcon.benchmarks.units.RegulatorUnit;
import io.defcon.benchmarks.units.TraderUnit;
import io.defcon.benchmarks.units.VariedTrader;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.ContestantKind;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.remote.ChildJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DEFCON with its default settings: one worker, and the default limits. */
public final class DefconContestant implements Contestant {
  private static final int JARS = 20;
  private static final Set<ContestantKind> TRUSTED =
      EnumSet.range(ContestantKind.NO_SECURITY, ContestantKind.LABELS_CLONE);

  private final VariedTrader.Names names = new VariedTrader.Names();
  private final Defcon defcon;
  private final Tag exchange;
  private final Tag pool;
  private final Tag audit;
  private final List<UnitHandle> traders = new ArrayList<>();
  private final ChildJvm child = ChildJvm.builder("units").build();
  private final Workload workload;
  private final ContestantKind kind;
  private final boolean full;
  private final TradeCounter counter;
  private final UnitHandle broker;
  private final @Nullable UnitHandle regulator;
  private final Port feed;

  /** What traders published before they were replaced. */
  private long publishedEarlier;

  /** That the feed is held back is what a test of throughput is after. */
  private static final class Quiet implements Listener {
    @Override
    public void onLimit(UnitInfo unit, Limit limit, String effect) {
      if (limit != Limit.SOFT_BACKLOG) {
        Listener.super.onLimit(unit, limit, effect);
      }
    }
  }

  /** Deploys the core workload, or the {@code full} one. */
  public DefconContestant(
      Workload workload, TradeCounter counter, ContestantKind kind, boolean full)
      throws IOException {
    // A clerk counts on one worker's order, so a cold or crowded JVM must not move the broker
    // aside.
    Limits limits =
        full ? Limits.defaults().with(Limit.WORKER_TIME, Duration.ofDays(1)) : Limits.defaults();
    this.defcon = Defcon.builder().listener(new Quiet()).limits(limits).build();
    this.exchange = defcon.createTag("exchange");
    this.pool = defcon.createTag("broker");
    this.audit = defcon.createTag("regulator");
    this.workload = workload;
    this.kind = kind;
    this.full = full;
    this.counter = counter;
    boolean labelled = kind != ContestantKind.NO_SECURITY;
    try (UnitJar jar = load()) {
      UnitSpec brokers = spec(jar, BrokerUnit.class);
      broker =
          deploy(
              "broker",
              labelled
                  ? brokers.input(Label.secret(pool)).declassify(pool).output(Label.endorsed(pool))
                  : brokers);
      UnitSpec regulators = spec(jar, RegulatorUnit.class);
      regulator =
          full
              ? deploy(
                  "regulator",
                  labelled
                      ? regulators
                          .input(Label.secret(audit))
                          .declassify(audit)
                          .output(Label.endorsed(exchange))
                      : regulators)
              : null;
      deployTraders(jar);
    }
    defcon
        .openPort("trades", labelled ? Label.endorsed(pool) : Label.PUBLIC)
        .subscribe(
            Filter.eq("type", "trade"),
            SubscriptionOptions.defaults().inline(),
            trade -> counter.onTrade(trade.getString("symbol")));
    feed = defcon.openPort("feed", labelled ? Label.endorsed(exchange) : Label.PUBLIC);
    awaitIdle();
  }

  private @Nullable UnitJar load() throws IOException {
    return TRUSTED.contains(kind) ? null : Sandbox.create().load(UnitsJar.path());
  }

  private void deployTraders(@Nullable UnitJar first) throws IOException {
    List<@Nullable UnitJar> jars = new ArrayList<>();
    jars.add(first);
    while (kind == ContestantKind.MANY_JARS && jars.size() < JARS) {
      jars.add(load());
    }
    workload.traders.forEach(
        trader -> traders.add(deployTrader(jars.get(traders.size() % jars.size()), trader)));
    jars.stream().skip(1).forEach(jar -> requireNonNull(jar).close());
  }

  private UnitHandle deployTrader(@Nullable UnitJar jar, Workload.Trader trader) {
    return deploy(
        trader.name(),
        spec(jar, kind == ContestantKind.VARIED ? VariedTrader.class : TraderUnit.class)
            .config("name", trader.name())
            .config("buying", trader.buying())
            .config("first", Workload.symbol(trader.first()))
            .config("second", Workload.symbol(trader.first() + 1)));
  }

  /** Between two cycles, replaces some traders with new ones from a new copy of their jar. */
  public void redeploy(int from, int to) throws IOException {
    try (UnitJar jar = load()) {
      for (int i = from; i < to; i++) {
        UnitHandle old = traders.get(i);
        old.undeploy();
        publishedEarlier += old.counters().published();
        traders.set(i, deployTrader(jar, workload.traders.get(i)));
      }
    }
    awaitIdle();
  }

  /** The clerks and inspectors that have not ended. */
  public int liveInstances() {
    return broker.descendants().size() + (regulator == null ? 0 : regulator.descendants().size());
  }

  private UnitSpec spec(@Nullable UnitJar jar, Class<? extends Unit> type) {
    return UnitSpec.of(jar == null ? type : jar.unitClass(type.getName()))
        .config("labelled", kind != ContestantKind.NO_SECURITY)
        .config("cloning", kind == ContestantKind.LABELS_CLONE)
        .config("full", full)
        .config("exchange", exchange)
        .config("broker", pool)
        .config("regulator", audit);
  }

  private UnitHandle deploy(String name, UnitSpec spec) {
    return TRUSTED.contains(kind)
        ? defcon.deployTrusted(name, spec)
        : defcon.deploy(name, kind == ContestantKind.PROCESS ? child.place(spec) : spec);
  }

  @Override
  public void tick(int symbol, double price) {
    if (kind == ContestantKind.VARIED) {
      feed.publish(wideTick(symbol, price));
      return;
    }
    feed.publish(
        feed.createEvent()
            .addPart("type", "tick")
            .addPart("symbol", Workload.symbol(symbol))
            .addPart("price", price));
  }

  private Event wideTick(int symbol, double price) {
    return feed.createEvent()
        .addPart(names.type, "tick")
        .addPart(names.symbol, Workload.symbol(symbol))
        .addPart(names.price, price)
        .addPart(names.size, 100)
        .addPart(names.bid, price - 0.01)
        .addPart(names.ask, price + 0.01)
        .addPart(names.high, price + 1)
        .addPart(names.low, price - 1)
        .addPart(names.sequence, symbol)
        .addPart(names.venue, "XNYS")
        .addPart(names.currency, "USD")
        .addPart(names.session, "regular");
  }

  /**
   * A trader's family publishes signals and orders. Each order reaches the broker, or gets a clerk.
   */
  @Override
  public Workload.Counts counts() {
    awaitIdle();
    long orders = full ? broker.counters().descendantsStarted() : broker.counters().deliveries();
    long published =
        publishedEarlier
            + traders.stream().mapToLong(trader -> trader.counters().published()).sum();
    if (regulator != null) {
      checkLaterSteps(regulator, orders);
    }
    return new Workload.Counts(published - orders, orders, counter.trades());
  }

  /** Each clerk gets its order and its trade, and each audit ends in a warning. */
  private void checkLaterSteps(UnitHandle auditor, long orders) {
    long audits = counter.trades() / RegulatorUnit.SAMPLE;
    List<Long> expected = List.of(3 * orders + audits, audits, 3 * audits);
    List<Long> actual =
        List.of(
            broker.counters().deliveries(),
            auditor.counters().descendantsStarted(),
            auditor.counters().published());
    boolean allTold =
        traders.stream().allMatch(trader -> trader.inputLabel().secrecy().size() <= 1);
    if (!actual.equals(expected) || !allTold) {
      throw new IllegalStateException(
          "The run is void: expected "
              + expected
              + " and every trader told of its fills, got "
              + actual
              + " and "
              + allTold);
    }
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
