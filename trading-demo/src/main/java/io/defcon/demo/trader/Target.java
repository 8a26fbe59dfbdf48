package io.defcon.demo.trader;

import static io.defcon.demo.shared.PartNames.LIMIT;
import static io.defcon.demo.shared.PartNames.POSITION;
import static io.defcon.demo.shared.PartNames.SYMBOL;

import io.defcon.Event;
import io.defcon.Part;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user's strategy asks its desk for.
 *
 * @param symbol of what
 * @param position the shares to hold, below 0 for short
 * @param limit the worst price to take in the pool
 */
record Target(String symbol, long position, BigDecimal limit) {
  private static final BigDecimal MAX_POSITION = BigDecimal.valueOf(100_000_000);

  /** A trade in the pool can become a tick, so a wild limit would move everyone's prices. */
  private static final BigDecimal COLLAR = new BigDecimal("0.1");

  private static final int SHOWN_CHARS = 40;

  /** Says what is wrong with a target. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super(message);
    }
  }

  /** Checks an event against the latest prices. */
  static Target read(Event event, Map<String, BigDecimal> prices) throws Refusal {
    if (!(only(event, SYMBOL) instanceof String symbol)) {
      throw new Refusal("give it one part 'symbol', with a string");
    }
    BigDecimal last = prices.get(symbol);
    if (last == null) {
      throw new Refusal(
          "'"
              + symbol.substring(0, Math.min(symbol.length(), SHOWN_CHARS))
              + "' has had no tick yet; use the symbol of a tick");
    }
    BigDecimal position = number(only(event, POSITION));
    if (position == null
        || position.abs().compareTo(MAX_POSITION) > 0
        || position.stripTrailingZeros().scale() > 0) {
      throw new Refusal(
          "give it one part 'position', with a whole number up to 100,000,000 either way");
    }
    BigDecimal limit = event.has(LIMIT) ? number(only(event, LIMIT)) : last;
    BigDecimal room = last.multiply(COLLAR);
    if (limit == null
        || limit.compareTo(last.subtract(room)) < 0
        || limit.compareTo(last.add(room)) > 0) {
      throw new Refusal(
          "'limit' must be a number within 10% of the last price, " + last + "; or leave it out");
    }
    return new Target(symbol, position.longValueExact(), limit);
  }

  private static @Nullable Object only(Event event, String name) {
    List<Part> versions = event.readPart(name);
    return versions.size() == 1 ? versions.get(0).data() : null;
  }

  private static @Nullable BigDecimal number(@Nullable Object value) {
    if (value instanceof BigDecimal exact) {
      return exact.round(MathContext.DECIMAL128);
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? BigDecimal.valueOf(number.doubleValue())
        : null;
  }
}
