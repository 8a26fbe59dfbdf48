package io.defcon.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The core workload: 100 pairs, and traders in couples that draw their pair from Zipf(1). Prices
 * make each monitor fire once in 10 ticks of its pair.
 */
final class Workload {
  static final int SYMBOLS = 200;

  /** The prices repeat after this many ticks, in which every monitor fires once. */
  static final int CYCLE = 5 * SYMBOLS;

  private static final String[] NAMES =
      IntStream.range(0, SYMBOLS).mapToObj(i -> "S" + i).toArray(String[]::new);

  /** One trader. Its pair is the symbols {@code first} and {@code first + 1}. */
  record Trader(String name, int first, boolean buying) {}

  /** What a contestant has done so far. */
  record Counts(long signals, long orders, long trades) {}

  final List<Trader> traders = new ArrayList<>();

  Workload(int count) {
    if (count < 2 || count % 2 != 0) {
      throw new IllegalArgumentException(
          "Traders come in couples: give an even number, not " + count);
    }
    double[] upTo = IntStream.rangeClosed(1, SYMBOLS / 2).mapToDouble(rank -> 1.0 / rank).toArray();
    Arrays.parallelPrefix(upTo, Double::sum);
    Random random = new Random(1);
    while (traders.size() < count) {
      int found = Arrays.binarySearch(upTo, random.nextDouble() * upTo[upTo.length - 1]);
      int pair = found < 0 ? -found - 1 : found;
      traders.add(new Trader("trader-" + traders.size(), 2 * pair, true));
      traders.add(new Trader("trader-" + traders.size(), 2 * pair, false));
    }
  }

  static String symbol(int index) {
    return NAMES[index];
  }

  /** Sends whole cycles of ticks, round-robin over the symbols. */
  static void feed(Contestant contestant, int cycles) {
    for (int tick = 0; tick < cycles * CYCLE; tick++) {
      int symbol = tick % SYMBOLS;
      boolean spike = symbol % 2 == 1 && tick % CYCLE >= CYCLE - SYMBOLS;
      contestant.tick(symbol, spike ? 105 : 100);
    }
  }

  Counts expected(long cycles) {
    long signals = cycles * traders.size();
    return new Counts(signals, signals, signals / 2);
  }

  /** A run with other counts is void. */
  void check(Contestant contestant, long cycles) {
    Counts actual = contestant.counts();
    if (!actual.equals(expected(cycles))) {
      throw new IllegalStateException(
          "The run is void: expected " + expected(cycles) + ", got " + actual);
    }
  }
}
