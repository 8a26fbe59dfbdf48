package io.defcon.demo.ticks;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One price on the market.
 *
 * @param moment when
 * @param symbol of what, in upper case
 * @param price the price, exactly
 * @param size how many were traded, if the source says
 */
public record Tick(Moment moment, String symbol, BigDecimal price, @Nullable BigDecimal size) {
  /** Where it falls in a replay. */
  public Instant time() {
    return moment.instant();
  }

  /** One spelling for symbols that differ only in case, width or how an accent is encoded. */
  public static String fold(String symbol) {
    return Normalizer.normalize(symbol, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT);
  }
}
