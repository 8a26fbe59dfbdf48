package io.defcon.demo.monitor;

/** Says when a spread has strayed from its recent mean, and when it has come back. */
final class SpreadModel {
  private static final double LEAST_DEVIATION = 1e-7;

  /** A running variance this far below its own terms has lost its digits to cancellation. */
  private static final double CANCELLATION = 1e-6;

  private final double[] window;
  private final double entry;
  private final double exit;
  private int next;
  private boolean full;
  private int direction;

  /** The sums are of distances from this, which keeps them small. */
  private double origin;

  private double sum;
  private double squares;
  private double largestSquares;

  SpreadModel(int length, double entry, double exit) {
    this.window = new double[length];
    this.entry = entry;
    this.exit = exit;
  }

  /** 0 when flat; otherwise the sign that the z-score had at entry. */
  int direction() {
    return direction;
  }

  /** Judges a spread against those before it. True if that is an entry or an exit. */
  boolean add(double spread) {
    int before = direction;
    if (full) {
      judge(spread);
    }
    double in = spread - origin;
    double out = window[next] - origin;
    sum += in - out;
    squares += in * in - out * out;
    largestSquares = Math.max(largestSquares, squares);
    window[next] = spread;
    if (++next == window.length) {
      next = 0;
      full = true;
      recompute(spread);
    } else if (full && squares - sum * sum / window.length < CANCELLATION * largestSquares) {
      recompute(spread);
    }
    return direction != before;
  }

  private void judge(double spread) {
    double mean = sum / window.length;
    double deviation = Math.sqrt(Math.max(0, squares / window.length - mean * mean));
    if (deviation < LEAST_DEVIATION) {
      return;
    }
    double z = (spread - origin - mean) / deviation;
    if (direction == 0 && Math.abs(z) >= entry) {
      direction = z > 0 ? 1 : -1;
    } else if (direction * z <= exit) {
      direction = 0;
    }
  }

  private void recompute(double newOrigin) {
    origin = newOrigin;
    sum = 0;
    squares = 0;
    for (double spread : window) {
      sum += spread - origin;
      squares += (spread - origin) * (spread - origin);
    }
    largestSquares = squares;
  }
}
