package io.defcon.demo.broker;

import io.defcon.Tag;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;

/** An order in the broker's hands. It has no name on it. */
final class BrokerOrder {
  final Tag ref;
  final String symbol;
  final Side side;
  final BigDecimal limit;
  final long quantity;
  long remaining;

  BrokerOrder(Tag ref, String symbol, Side side, BigDecimal limit, long quantity) {
    this.ref = ref;
    this.symbol = symbol;
    this.side = side;
    this.limit = limit;
    this.quantity = quantity;
    this.remaining = quantity;
  }
}
