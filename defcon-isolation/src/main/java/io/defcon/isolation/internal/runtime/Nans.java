package io.defcon.isolation.internal.runtime;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * Makes every NaN the same before its bits are read. Woven code calls this.
 *
 * <p>Which of two NaNs an operation gives changes when the JIT compiles it. That would show a unit
 * how often the others of its jar have run a method.
 */
public final class Nans {
  private Nans() {}

  /** The number, or the one usual NaN. */
  public static double usual(double number) {
    return Double.isNaN(number) ? Double.NaN : number;
  }

  /** The same for a float. */
  public static float usual(float number) {
    return Float.isNaN(number) ? Float.NaN : number;
  }

  /** After a bulk write to a buffer at its position, which was {@code from}. */
  public static void afterPut(Buffer view, int from) {
    settle(view, from, view.position());
  }

  /** After one at an index. Takes the array that was written. */
  public static void afterPutAt(Buffer view, int from, Object source) {
    afterPutAt(view, from, Array.getLength(source));
  }

  /** The same with the length. */
  public static void afterPutAt(Buffer view, int from, int length) {
    settle(view, from, from + length);
  }

  private static void settle(Buffer view, int from, int to) {
    for (int i = from; i < to; i++) {
      if (view instanceof DoubleBuffer doubles && Double.isNaN(doubles.get(i))) {
        doubles.put(i, Double.NaN);
      } else if (view instanceof FloatBuffer floats && Float.isNaN(floats.get(i))) {
        floats.put(i, Float.NaN);
      }
    }
  }
}
