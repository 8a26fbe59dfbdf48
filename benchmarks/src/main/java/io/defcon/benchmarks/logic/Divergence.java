package io.defcon.benchmarks.logic;

/** A pair monitor's rule: it fires when the two prices move apart. */
public final class Divergence {
  private static final double THRESHOLD = 0.01;

  private double first = Double.NaN;
  private double second = Double.NaN;
  private boolean apart;

  /** Takes one leg's price. True if the pair has just diverged. */
  public boolean onPrice(boolean isFirst, double price) {
    if (isFirst) {
      first = price;
    } else {
      second = price;
    }
    boolean was = apart;
    apart = Math.abs(first - second) > THRESHOLD * first;
    return apart && !was;
  }

  /** The first leg's price, which is what orders are placed at. */
  public double price() {
    return first;
  }
}
