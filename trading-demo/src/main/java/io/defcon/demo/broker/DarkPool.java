package io.defcon.demo.broker;

import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.ROUTE;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.PartNames.CANCELLED;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.ROUTE_ID;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Scheduled;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/** The broker's books, and the life of an order in them. */
final class DarkPool {
  private record Open(BrokerOrder order, Scheduled deadline) {}

  private final UnitContext context;
  private final Platform platform;
  private final Map<String, OrderBook> books = new HashMap<>();
  private final Map<Tag, Open> open = new HashMap<>();
  private final Map<Long, BrokerOrder> routed = new HashMap<>();
  private long routes;

  DarkPool(UnitContext context, Platform platform) {
    this.context = context;
    this.platform = platform;
  }

  void onOrder(Event event) {
    Tag ref = OrderParser.ref(event);
    if (ref == null || open.containsKey(ref)) {
      return;
    }
    BrokerOrder order = OrderParser.order(event);
    if (order == null) {
      announceClosed(ref, 0, false); // Or its owner would wait for it for ever.
      return;
    }
    for (OrderBook.Match match : book(order).submit(order)) {
      BrokerOrder resting = match.resting();
      // Step 6: the price and size are public. The clerks add the names.
      context.publish(
          context
              .createEvent()
              .addPart(TYPE, TRADE)
              .addPart(SYMBOL, order.symbol)
              .addPart(PRICE, resting.limit)
              .addPart(QUANTITY, match.quantity())
              .addPart(Side.BUY.refPart(), order.side == Side.BUY ? order.ref : resting.ref)
              .addPart(Side.SELL.refPart(), order.side == Side.SELL ? order.ref : resting.ref));
      if (resting.remaining == 0) {
        close(resting, false);
      }
    }
    if (order.remaining == 0) {
      close(order, false);
    } else {
      open.put(
          order.ref, new Open(order, context.schedule(platform.restTime(), () -> route(order))));
    }
  }

  /** An order that has gone to the exchange can no longer be cancelled. */
  void onCancel(Event event) {
    Open target = open.get(OrderParser.ref(event));
    if (target != null && book(target.order).remove(target.order)) {
      close(target.order, true);
    }
  }

  private void route(BrokerOrder order) {
    book(order).remove(order);
    routed.put(++routes, order);
    Tag exchange = platform.exchange();
    context.publish(
        context
            .createEvent()
            .addSecretPart(TYPE, ROUTE, exchange)
            .addSecretPart(ROUTE_ID, routes, exchange)
            .addSecretPart(SYMBOL, order.symbol, exchange)
            .addSecretPart(SIDE, order.side, exchange)
            .addSecretPart(QUANTITY, order.remaining, exchange));
  }

  /** An execution without a price means that the exchange does not list the symbol. */
  void onExecution(Event execution) {
    BrokerOrder order = requireNonNull(routed.remove(execution.getLong(ROUTE_ID)));
    if (execution.has(PRICE)) {
      context.publish(
          notice(FILL, order.ref)
              .addSecretPart(QUANTITY, order.remaining, order.ref)
              .addSecretPart(PRICE, execution.get(PRICE, BigDecimal.class), order.ref));
      order.remaining = 0;
    }
    close(order, false);
  }

  private void close(BrokerOrder order, boolean cancelled) {
    Open was = open.remove(order.ref);
    if (was != null) {
      was.deadline.cancel();
    }
    announceClosed(order.ref, order.quantity - order.remaining, cancelled);
  }

  private void announceClosed(Tag ref, long filled, boolean cancelled) {
    context.publish(
        notice(CLOSED, ref)
            .addSecretPart(QUANTITY, filled, ref)
            .addSecretPart(CANCELLED, cancelled, ref));
  }

  /** An event that only the order's owner and its clerk can read. */
  private Event notice(String type, Tag ref) {
    return context.createEvent().addSecretPart(TYPE, type, ref).addSecretPart(REF, ref, ref);
  }

  private OrderBook book(BrokerOrder order) {
    return books.computeIfAbsent(order.symbol, symbol -> new OrderBook());
  }
}
