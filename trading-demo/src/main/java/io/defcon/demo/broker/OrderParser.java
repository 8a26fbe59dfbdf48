package io.defcon.demo.broker;

import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Event;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads orders and cancels. Anyone can write to the broker, so nothing in one is taken on trust.
 */
final class OrderParser {
  private static final long MAX_QUANTITY = 1_000_000_000;

  /** Keeps arithmetic on a price cheap. */
  private static final int MAX_DIGITS = 60;

  private OrderParser() {}

  /** The order's tag, if the holder of that tag endorsed both it and the event's type. */
  static @Nullable Tag ref(Event event) {
    List<Part> refs = event.readPart(REF);
    return refs.size() == 1
            && refs.get(0).data() instanceof Tag ref
            && endorsed(event, REF, ref) != null
            && endorsed(event, TYPE, ref) != null
        ? ref
        : null;
  }

  /** The order, if it is whole, sensible and endorsed with its own tag. */
  static @Nullable BrokerOrder order(Event event) {
    Tag ref = ref(event);
    if (ref != null
        && endorsed(event, SYMBOL, ref) instanceof String symbol
        && endorsed(event, SIDE, ref) instanceof Side side
        && endorsed(event, QUANTITY, ref) instanceof Long quantity
        && quantity > 0
        && quantity <= MAX_QUANTITY
        && endorsed(event, PRICE, ref) instanceof BigDecimal limit
        && limit.signum() > 0
        && limit.precision() <= MAX_DIGITS
        && Math.abs((long) limit.scale()) <= MAX_DIGITS) {
      return new BrokerOrder(ref, symbol, side, limit, quantity);
    }
    return null;
  }

  /** The value of the only part of this name, if it is endorsed with the tag. */
  static @Nullable Object endorsed(Event event, String name, Tag ref) {
    List<Part> versions = event.readPart(name);
    return versions.size() == 1 && versions.get(0).label().integrity().contains(ref)
        ? versions.get(0).data()
        : null;
  }
}
