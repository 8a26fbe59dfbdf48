package io.defcon.demo.host.recording;

import io.defcon.demo.host.books.OrderLedger;
import io.defcon.demo.host.books.PartyAccount;
import io.defcon.demo.host.recording.DayRecord.Kind;
import io.defcon.demo.host.recording.DayRecord.Line;
import io.defcon.demo.host.recording.DayRecord.Mark;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.market.Pair;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Samples prices and profits at the end of each step, and notes some signals and fills. */
final class MarketSampler implements OrderLedger.Fills {
  private static final int MAX_STEPS = 600;

  /** Bounds the memory for profits, since any trader may turn out best. */
  private static final int MAX_SAMPLES = 2_000_000;

  /** Marks of one kind that are nearer than this share of the run would hide each other. */
  private static final int MARKS_ACROSS = 50;

  private final class Trace {
    final double[] values = new double[steps];
    final List<Mark> marks = new ArrayList<>();
    private final Map<Kind, Integer> nextFree = new EnumMap<>(Kind.class);

    void mark(Kind kind, double value) {
      if (step >= nextFree.getOrDefault(kind, 0)) {
        nextFree.put(kind, step + Math.max(1, steps / MARKS_ACROSS));
        marks.add(new Mark(kind, step, value));
      }
    }

    Line line(String name) {
      return new Line(name, DoubleStream.of(values).boxed().toList(), marks);
    }
  }

  private final Pair pair;
  private final long ticks;
  private final int steps;
  private final Map<String, Trace> legs = new LinkedHashMap<>();
  private final Trace spread;
  private final Map<String, BigDecimal> prices = new HashMap<>();
  private final Map<String, PartyAccount> accounts = new HashMap<>();
  private final Map<String, Trace> profits = new HashMap<>();
  private int step;

  MarketSampler(Pair pair, long ticks, int traders) {
    this.pair = pair;
    this.ticks = ticks;
    this.steps = (int) Math.min(ticks, Math.min(MAX_STEPS, MAX_SAMPLES / traders));
    this.spread = new Trace();
    legs.put(pair.first(), new Trace());
    legs.put(pair.second(), new Trace());
  }

  /** The step of the tick of this number, from 1. */
  int stepOf(long tick) {
    return (int) ((tick - 1) * steps / ticks);
  }

  void onTick(long number, String symbol, BigDecimal price) {
    sampleUpTo(stepOf(number));
    prices.put(symbol, price);
  }

  void onSignal(boolean exit, BigDecimal first, BigDecimal second) {
    spread.mark(
        exit ? Kind.EXIT : Kind.ENTRY,
        Math.log(first.doubleValue()) - Math.log(second.doubleValue()));
  }

  @Override
  public void onFill(String trader, String symbol, long shares, BigDecimal price) {
    accounts.computeIfAbsent(trader, name -> new PartyAccount()).fill(symbol, shares, price);
    Trace leg = legs.get(symbol);
    if (leg != null && trader.equals(PartyDeployer.FIRST_TRADER)) {
      leg.mark(shares > 0 ? Kind.BUY : Kind.SELL, price.doubleValue());
    } else if (leg != null && trader.equals(PartyDeployer.DESK)) {
      leg.mark(shares > 0 ? Kind.YOUR_BUY : Kind.YOUR_SELL, price.doubleValue());
    }
  }

  /** Takes the last sample, once all orders have closed. */
  void finish() {
    sampleUpTo(steps);
  }

  List<Line> prices() {
    return legs.entrySet().stream().map(leg -> leg.getValue().line(leg.getKey())).toList();
  }

  Line spread() {
    return spread.line("ln " + pair.first() + " − ln " + pair.second());
  }

  Line profit(String trader, String name) {
    return profits.getOrDefault(trader, new Trace()).line(name);
  }

  private void sampleUpTo(int end) {
    for (; step < end; step++) {
      legs.forEach((symbol, leg) -> leg.values[step] = price(symbol));
      spread.values[step] = Math.log(price(pair.first())) - Math.log(price(pair.second()));
      accounts.forEach(
          (trader, account) ->
              profits.computeIfAbsent(trader, name -> new Trace()).values[step] =
                  account.worth(prices).doubleValue());
    }
  }

  private double price(String symbol) {
    BigDecimal price = prices.get(symbol);
    return price == null ? Double.NaN : price.doubleValue();
  }
}
