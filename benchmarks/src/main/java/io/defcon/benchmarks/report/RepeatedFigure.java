package io.defcon.benchmarks.report;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * One figure over the repeats of a run.
 *
 * @param median of the repeats, or NaN if there were none
 * @param low the least
 * @param high the greatest
 * @param repeats how many there were
 */
record RepeatedFigure(double median, double low, double high, int repeats) {
  static final RepeatedFigure UNMEASURED =
      new RepeatedFigure(Double.NaN, Double.NaN, Double.NaN, 0);

  /** Of those values that are numbers. */
  static RepeatedFigure of(DoubleStream values) {
    double[] all = values.filter(Double::isFinite).sorted().toArray();
    return all.length == 0
        ? UNMEASURED
        : new RepeatedFigure(
            (all[all.length / 2] + all[(all.length - 1) / 2]) / 2,
            all[0],
            all[all.length - 1],
            all.length);
  }

  /** The same in other terms, by a function that only rises or only falls. */
  RepeatedFigure map(DoubleUnaryOperator change) {
    double a = change.applyAsDouble(low);
    double b = change.applyAsDouble(high);
    return new RepeatedFigure(
        change.applyAsDouble(median), Math.min(a, b), Math.max(a, b), repeats);
  }

  /** The ratio to a figure whose repeats are not paired with these, at its widest. */
  RepeatedFigure over(RepeatedFigure other) {
    return new RepeatedFigure(
        median / other.median,
        low / other.high,
        high / other.low,
        Math.min(repeats, other.repeats));
  }
}
