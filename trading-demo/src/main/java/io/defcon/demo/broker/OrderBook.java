package io.defcon.demo.broker;

import io.defcon.Tag;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The resting orders in one symbol, by price and then by time. */
final class OrderBook {
  /** One match, at the price of the order that was there first. */
  record Match(BrokerOrder resting, long quantity) {}

  /** The best price first. Prices compare by value, so 13.8 and 13.80 are one level. */
  private final NavigableMap<BigDecimal, Map<Tag, BrokerOrder>> bids =
      new TreeMap<>(Comparator.reverseOrder());

  private final NavigableMap<BigDecimal, Map<Tag, BrokerOrder>> asks = new TreeMap<>();

  /** Matches as much as its limit allows, and keeps the rest. */
  List<Match> submit(BrokerOrder order) {
    List<Match> matches = new ArrayList<>();
    NavigableMap<BigDecimal, Map<Tag, BrokerOrder>> other = levels(order.side.opposite());
    while (order.remaining > 0
        && !other.isEmpty()
        && order.side.sign() * order.limit.compareTo(other.firstKey()) >= 0) {
      BrokerOrder resting = other.firstEntry().getValue().values().iterator().next();
      long quantity = Math.min(order.remaining, resting.remaining);
      order.remaining -= quantity;
      resting.remaining -= quantity;
      if (resting.remaining == 0) {
        remove(resting);
      }
      matches.add(new Match(resting, quantity));
    }
    if (order.remaining > 0) {
      levels(order.side)
          .computeIfAbsent(order.limit, price -> new LinkedHashMap<>())
          .put(order.ref, order);
    }
    return matches;
  }

  /** Takes an order out. False if it is not resting. */
  boolean remove(BrokerOrder order) {
    Map<Tag, BrokerOrder> level = levels(order.side).get(order.limit);
    if (level == null || level.remove(order.ref) == null) {
      return false;
    }
    if (level.isEmpty()) {
      levels(order.side).remove(order.limit);
    }
    return true;
  }

  private NavigableMap<BigDecimal, Map<Tag, BrokerOrder>> levels(Side side) {
    return side == Side.BUY ? bids : asks;
  }
}
