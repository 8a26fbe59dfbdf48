package io.defcon.benchmarks.workload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The core workload: 100 pairs, and traders in couples that draw their pair from Zipf(1). Prices
 * make each monitor fire once in 10 ticks of its pair.
 */
public final class Workload {
  public static final int SYMBOLS = 200;

  /** The prices repeat after this many ticks, in which every monitor fires once. */
  public static final int CYCLE = 5 * SYMBOLS;

  private static final String[] NAMES =
      IntStream.range(0, SYMBOLS).mapToObj(i -> "S" + i).toArray(String[]::new);

  /** One trader. Its pair is the symbols {@code first} and {@code first + 1}. */
  public record Trader(String name, int first, boolean buying) {}

  /** What a contestant has done so far. */
  public record Counts(long signals, long orders, long trades) {}

  public final List<Trader> traders = new ArrayList<>();

  /** Draws that many traders, always the same. */
  public Workload(int count) {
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

  /** A symbol's name. */
  public static String symbol(int index) {
    return NAMES[index];
  }

  /** The price of a cycle's nth tick. Each second leg jumps in the last round. */
  public static double price(int tick) {
    return tick % 2 == 1 && tick >= CYCLE - SYMBOLS ? 105 : 100;
  }

  /** The tick of each cycle that makes a pair's monitors fire. */
  public static int spikeOf(int first) {
    return CYCLE - SYMBOLS + first + 1;
  }

  Counts expected(long cycles) {
    long signals = cycles * traders.size();
    return new Counts(signals, signals, signals / 2);
  }
}
