package io.defcon.demo.market;

import io.defcon.demo.ticks.Moment;
import io.defcon.demo.ticks.Tick;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A market in which each pair's two prices wander together, with a spread that reverts to its mean.
 */
public final class SyntheticMarket {
  private static final int TICKS = 60_000;
  private static final int PAIRS = 10;
  private static final double DRIFT = 0.0002;
  private static final double SPREAD_NOISE = 0.0004;
  private static final double REVERSION = 0.02;
  private static final Instant OPEN = Instant.parse("2024-01-02T14:30:00Z");

  private SyntheticMarket() {}

  /** The made-up pairs: A1/A2, B1/B2 and so on. */
  public static List<Pair> pairs() {
    return IntStream.range(0, PAIRS)
        .mapToObj(i -> Character.toString('A' + i))
        .map(name -> new Pair(name + "1", name + "2"))
        .toList();
  }

  /** 6,000 ticks for each pair, interleaved at random. The same seed gives the same ticks. */
  public static List<Tick> generate(List<Pair> pairs, long seed) {
    Random random = new Random(seed);
    double[] level = random.doubles(pairs.size(), 3, 5).toArray();
    double[] spread = new double[pairs.size()];
    List<Tick> ticks = new ArrayList<>();
    for (int i = 0; i < TICKS / PAIRS * pairs.size(); i++) {
      int pair = random.nextInt(pairs.size());
      level[pair] += DRIFT * random.nextGaussian();
      spread[pair] += SPREAD_NOISE * random.nextGaussian() - REVERSION * spread[pair];
      boolean first = random.nextBoolean();
      long cents =
          Math.round(
              100 * StrictMath.exp(level[pair] + (first ? spread[pair] : -spread[pair]) / 2));
      ticks.add(
          new Tick(
              Moment.utc(OPEN.plusMillis(i)),
              first ? pairs.get(pair).first() : pairs.get(pair).second(),
              BigDecimal.valueOf(cents, 2),
              BigDecimal.valueOf(100L * (1 + random.nextInt(10)))));
    }
    return ticks;
  }
}
