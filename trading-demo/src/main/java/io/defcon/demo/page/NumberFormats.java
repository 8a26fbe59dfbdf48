package io.defcon.demo.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as the page shows them, whatever the machine's locale. */
final class NumberFormats {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private NumberFormats() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String money(BigDecimal amount) {
    return String.format(Locale.ROOT, "%+,.2f", amount);
  }

  static String coordinate(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }

  static String duration(double nanos) {
    if (nanos >= 1e9) {
      return rounded(nanos / 1e9) + " s";
    }
    return nanos >= 1e6 ? rounded(nanos / 1e6) + " ms" : rounded(nanos / 1e3) + " µs";
  }

  private static String rounded(double value) {
    return BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros().toPlainString();
  }
}
