package io.defcon.internal.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Numbers by value, whatever their types. A float or double stands for its shortest decimal. */
public final class Numbers {
  /** What {@link #compare} gives when either side is NaN. */
  public static final int UNORDERED = Integer.MIN_VALUE;

  /** Every integer up to here is a double, and prints as itself. */
  public static final long EXACT = 1L << 53;

  private static final int DOUBLE_DIGITS = 15;
  private static final int FLOAT_DIGITS = 6;

  /** Bounds the digits that a short decimal such as 1E+999999999 could be expanded to. */
  private static final int MAX_EXPONENT = 10_000;

  private Numbers() {}

  /** -1, 0, 1 or {@link #UNORDERED}. */
  public static int compare(Number a, Number b) {
    if (isIntegral(a) && isIntegral(b)) {
      return Long.compare(a.longValue(), b.longValue());
    }
    if ((fitsDouble(a) && fitsDouble(b)) || !isFinite(a) || !isFinite(b)) {
      double x = magnitudeAgainst(a, b);
      double y = magnitudeAgainst(b, a);
      return x < y ? -1 : x > y ? 1 : x == y ? 0 : UNORDERED;
    }
    return decimal(a).compareTo(decimal(b));
  }

  /** Against an infinity every finite number is alike, even one too large for a double. */
  private static double magnitudeAgainst(Number number, Number other) {
    return isFinite(number) && !isFinite(other) ? 0 : number.doubleValue();
  }

  /** A double that is the same for all numbers of equal value. */
  public static double approximate(Number number) {
    double value =
        number instanceof Float && isFinite(number)
            ? decimal(number).doubleValue()
            : number.doubleValue();
    return value + 0.0; // Turns -0.0 into 0.0.
  }

  /** Whether it is a {@code Long}, {@code Integer}, {@code Short} or {@code Byte}. */
  public static boolean isIntegral(Number number) {
    return number instanceof Long
        || number instanceof Integer
        || number instanceof Short
        || number instanceof Byte;
  }

  /** Whether it is neither NaN nor infinite. */
  public static boolean isFinite(Number number) {
    return !(number instanceof Double || number instanceof Float)
        || Double.isFinite(number.doubleValue());
  }

  /** The value of a finite number. */
  public static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (isIntegral(number)) {
      return BigDecimal.valueOf(number.longValue());
    }
    return shortest(number);
  }

  /** The number as another type, or null if that would lose something or is not a number type. */
  public static @Nullable Number convert(Number number, Class<?> type) {
    if (!isFinite(number) && type != Double.class && type != Float.class) {
      return null;
    }
    Number result = nearest(number, type);
    return result != null && (!isFinite(number) || compare(number, result) == 0) ? result : null;
  }

  private static @Nullable Number nearest(Number number, Class<?> type) {
    if (type == Double.class) {
      return approximate(number);
    } else if (type == Float.class) {
      return number.floatValue();
    } else if (type == BigDecimal.class) {
      return decimal(number);
    }
    Number whole = isIntegral(number) ? number : truncate(decimal(number));
    if (whole == null) {
      return null;
    } else if (type == Long.class) {
      return whole.longValue();
    } else if (type == Integer.class) {
      return whole.intValue();
    } else if (type == Short.class) {
      return whole.shortValue();
    } else if (type == Byte.class) {
      return whole.byteValue();
    }
    return type == BigInteger.class ? decimal(whole).toBigInteger() : null;
  }

  private static @Nullable BigInteger truncate(BigDecimal decimal) {
    if (decimal.signum() == 0 || decimal.precision() <= decimal.scale()) {
      return BigInteger.ZERO;
    }
    return decimal.scale() < -MAX_EXPONENT ? null : decimal.toBigInteger();
  }

  private static boolean fitsDouble(Number number) {
    return number instanceof Double
        || (isIntegral(number) && number.longValue() >= -EXACT && number.longValue() <= EXACT);
  }

  /**
   * Before JDK 19, {@code toString} sometimes gives more digits than it needs: 2e23 is one case.
   */
  private static BigDecimal shortest(Number number) {
    boolean single = number instanceof Float;
    BigDecimal printed = new BigDecimal(number.toString());
    int safeDigits = single ? FLOAT_DIGITS : DOUBLE_DIGITS;
    if (printed.precision() <= safeDigits) {
      return printed;
    }
    BigDecimal exact = new BigDecimal(number.doubleValue());
    for (int digits = safeDigits; digits <= printed.precision(); digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (single
          ? rounded.floatValue() == number.floatValue()
          : rounded.doubleValue() == number.doubleValue()) {
        return rounded.stripTrailingZeros();
      }
    }
    return printed;
  }
}
