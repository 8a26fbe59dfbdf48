package io.defcon;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A value's size in bytes if it were written out in full, so that what it holds twice counts twice.
 * Comparing, hashing, printing or encoding it then takes time in proportion.
 */
final class ValueSize {
  /** Sizes stop here. A value that has reached it stays there, whatever is taken out of it. */
  static final long ENDLESS = 1L << 40;

  /** A place in a collection, apart from what is in it. */
  static final int PLACE = 8;

  /** A tag, a time, or the name and the primitive value of a record's field. */
  static final int SMALL_OBJECT = 32;

  /** Printing a number takes more than linear time, so a longer one counts by its square. */
  private static final int SHORT_NUMBER_BYTES = 1_024;

  private ValueSize() {}

  /** Of any value. For a {@link Freezable} it is known already. */
  static long of(Object value) {
    if (ValueFreezer.isScalar(value)) {
      return ofScalar(value);
    }
    return value instanceof Freezable whole
        ? whole.nesting.size()
        : ValueFreezer.inspect(value).size();
  }

  static long ofScalar(Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof Number number) {
      return ofNumber(number);
    } else if (value instanceof Boolean || value instanceof Character) {
      return Long.BYTES;
    }
    return SMALL_OBJECT * (value instanceof Label label ? 1L + label.size : 1);
  }

  private static long ofNumber(Number number) {
    Number digits = number instanceof BigDecimal decimal ? decimal.unscaledValue() : number;
    long bytes = digits instanceof BigInteger whole ? whole.bitLength() / Byte.SIZE : 0;
    return Long.BYTES + bytes + bytes * bytes / SHORT_NUMBER_BYTES;
  }

  /** A size after a change, which may be a loss. */
  static long plus(long size, long change) {
    return size == ENDLESS ? ENDLESS : Math.max(-ENDLESS, Math.min(ENDLESS, size + change));
  }
}
