package io.defcon.isolation.internal.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.text.DecimalFormatSymbols;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JDK calls whose cost follows from an argument. Each is refused if it could not end within the
 * limits, or is given a way to be stopped. The aspect calls this.
 */
public final class CallGuards {
  /** Multiplying long numbers allocates at least this many times the result. */
  private static final int WORKING_SPACE = 16;

  private static final Map<Class<?>, Integer> SIZES =
      Map.of(
          boolean.class,
          1,
          byte.class,
          1,
          char.class,
          2,
          short.class,
          2,
          long.class,
          8,
          double.class,
          8);

  /** Matching reads its input at every step, so that is where a runaway match can be stopped. */
  private record Watched(CharSequence text) implements CharSequence {
    @Override
    public char charAt(int index) {
      CallbackMeter.check();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }

  private CallGuards() {}

  /** {@link Pattern#matcher}. */
  public static Matcher matcher(Pattern pattern, CharSequence text) {
    return pattern.matcher(new Watched(text));
  }

  /** {@link Pattern#split}. */
  public static String[] split(Pattern pattern, CharSequence text, int limit) {
    return pattern.split(new Watched(text), limit);
  }

  /** {@link String#split}, which has a quick way for a plain separator. */
  public static String[] split(String text, String regex, int limit) {
    return regex.length() <= 2
        ? text.split(regex, limit)
        : split(Pattern.compile(regex), text, limit);
  }

  /** {@link String#repeat}. */
  public static String repeat(String text, int count) {
    CallbackMeter.expect((long) text.length() * count, 1);
    return text.repeat(count);
  }

  /** {@link String#indent}. */
  public static String indent(String text, int spaces) {
    CallbackMeter.expect(text.lines().count() * spaces, 1);
    return text.indent(spaces);
  }

  /** {@link Collections#nCopies}, which is small until any other call copies it. */
  public static List<Object> copies(int count, Object element) {
    CallbackMeter.expect(count, Integer.BYTES);
    return Collections.nCopies(count, element);
  }

  /** {@link java.lang.reflect.Array#newInstance(Class, int...)}. */
  public static Object newArray(Class<?> component, int... dimensions) {
    int[] lengths = dimensions.clone();
    long elements = 1;
    for (int length : lengths) {
      CallbackMeter.allocate(elements, CallbackMeter.INNER_ARRAY_BYTES);
      elements = CallbackMeter.times(elements, length);
    }
    CallbackMeter.allocate(elements, SIZES.getOrDefault(component, Integer.BYTES));
    return java.lang.reflect.Array.newInstance(component, lengths);
  }

  /** {@link BigInteger#pow}. */
  public static BigInteger pow(BigInteger base, int exponent) {
    expectPower(base, exponent);
    return base.pow(exponent);
  }

  /** {@link BigDecimal#pow(int)}. */
  public static BigDecimal pow(BigDecimal base, int exponent) {
    expectPower(base.unscaledValue(), exponent);
    return base.pow(exponent);
  }

  private static void expectPower(BigInteger base, long exponent) {
    BigInteger size = base.abs();
    CallbackMeter.expect(
        Math.max(0, size.bitLength() - 1) * exponent / Byte.SIZE,
        size.bitCount() == 1 ? 1 : WORKING_SPACE);
  }

  /** {@link BigInteger#shiftLeft}. */
  public static BigInteger shiftLeft(BigInteger number, int bits) {
    CallbackMeter.expect(number.signum() == 0 ? 0 : bits / Byte.SIZE, 1);
    return number.shiftLeft(bits);
  }

  /** {@link BigDecimal#setScale(int, RoundingMode)}. */
  public static BigDecimal setScale(BigDecimal number, int scale, RoundingMode rounding) {
    long digits = Math.abs((long) scale - number.scale());
    if (digits > CallbackMeter.SMALL_ARRAY && number.signum() != 0) {
      expectPower(BigInteger.TEN, digits);
    }
    return number.setScale(scale, rounding);
  }

  /** {@link BigDecimal#toBigInteger}. */
  public static BigInteger toBigInteger(BigDecimal number) {
    return setScale(number, 0, RoundingMode.DOWN).toBigInteger();
  }

  /** {@link BigDecimal#toPlainString}. */
  public static String toPlainString(BigDecimal number) {
    CallbackMeter.expect(Math.abs((long) number.scale()), 1);
    return number.toPlainString();
  }

  /**
   * {@link Locale#forLanguageTag}. One of the JDK's caches would take some locales for the root.
   */
  public static Locale locale(String tag) {
    Locale locale = Locale.forLanguageTag(copy(tag));
    if (locale.toString().isEmpty() && !locale.equals(Locale.ROOT)) {
      throw Denials.refusal(
          "Cannot use a locale with no language and no region. Give it one, or use Locale.ROOT.");
    }
    return locale;
  }

  /** {@link DecimalFormatSymbols#setInternationalCurrencySymbol}, which looks the currency up. */
  public static void setCurrencyCode(DecimalFormatSymbols symbols, @Nullable String code) {
    // The first call leaves a copy in the cache, so the second leaves nothing.
    symbols.setInternationalCurrencySymbol(code == null ? null : copy(code));
    symbols.setInternationalCurrencySymbol(code);
  }

  /** {@link Currency#getInstance(String)}. */
  public static Currency currency(String code) {
    return Currency.getInstance(copy(code));
  }

  /** For a method that keeps its argument in a cache, where {@code ==} could find it again. */
  private static String copy(String text) {
    return String.valueOf(text.toCharArray());
  }
}
