package io.defcon.demo.host.setup;

import io.defcon.demo.market.Pair;
import io.defcon.demo.shared.PairWatch;
import io.defcon.demo.shared.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes up the traders' strategies. */
public final class TraderStrategies {
  private static final int[] WINDOW_FACTORS = {1, 2, 3, 4};
  private static final double[] ENTRY_FACTORS = {1, 1.25, 1.5, 1.75};
  private static final double[] EXIT_FACTORS = {0, 0.5, 1};
  private static final int[] CONCESSIONS = {-1, 0, 0, 2, 5};

  private TraderStrategies() {}

  /**
   * The first has exactly the given thresholds. Traders come in twos that watch the same thing and
   * bet opposite ways, in different sizes and at different limits.
   */
  public static List<Strategy> of(TradingSettings settings) {
    Random random = new Random(settings.seed());
    List<Strategy> strategies = new ArrayList<>();
    Pair top = settings.pairs().get(0);
    PairWatch watch =
        new PairWatch(
            top.first(), top.second(), settings.window(), settings.entry(), settings.exit());
    for (int i = 0; i < settings.traders(); i++) {
      boolean second = i % 2 == 1;
      if (i > 0 && !second) {
        watch = vary(settings, random);
      }
      long size = 100L * (1 + random.nextInt(10));
      strategies.add(
          new Strategy(
              watch, second, size, i < 2 ? 0 : CONCESSIONS[random.nextInt(CONCESSIONS.length)]));
    }
    return strategies;
  }

  private static PairWatch vary(TradingSettings settings, Random random) {
    Pair pair = settings.pairs().get(zipf(settings.pairs().size(), random));
    return new PairWatch(
        pair.first(),
        pair.second(),
        settings.window() * WINDOW_FACTORS[random.nextInt(WINDOW_FACTORS.length)],
        settings.entry() * pick(ENTRY_FACTORS, random),
        settings.exit() * pick(EXIT_FACTORS, random));
  }

  /** A rank from 0, where rank k is 1/(k+1) times as likely as the first. */
  private static int zipf(int ranks, Random random) {
    double point =
        random.nextDouble() * IntStream.rangeClosed(1, ranks).mapToDouble(k -> 1.0 / k).sum();
    int rank = 0;
    while (rank < ranks - 1 && point >= 1.0 / (rank + 1)) {
      point -= 1.0 / ++rank;
    }
    return rank;
  }

  private static double pick(double[] choices, Random random) {
    return choices[random.nextInt(choices.length)];
  }
}
