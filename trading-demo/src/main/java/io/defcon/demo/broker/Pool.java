package io.defcon.demo.broker;

import static io.defcon.demo.shared.Parts.CANCELLED;
import static io.defcon.demo.shared.Parts.PRICE;
import static io.defcon.demo.shared.Parts.QUANTITY;
import static io.defcon.demo.shared.Parts.REF;
import static io.defcon.demo.shared.Parts.ROUTE_ID;
import static io.defcon.demo.shared.Parts.SIDE;
import static io.defcon.demo.shared.Parts.SYMBOL;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Types.CLOSED;
import static io.defcon.demo.shared.Types.FILL;
import static io.defcon.demo.shared.Types.ROUTE;
import static io.defcon.demo.shared.Types.TRADE;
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
final class Pool {
  private record Open(Order order, Scheduled deadline) {}

  private final UnitContext context;
  private final Platform platform;
  private final Map<String, OrderBook> books = new HashMap<>();
  private final Map<Tag, Open> open = new HashMap<>();
  private final Map<Long, Order> routed = new HashMap<>();
  private long routes;

  Pool(UnitContext context, Platform platform) {
    this.context = context;
    this.platform = platform;
  }

  void onOrder(Event event) {
    Tag ref = Instruction.ref(event);
    if (ref == null || open.containsKey(ref)) {
      return;
    }
    Order order = Instruction.order(event);
    if (order == null) {
      announceClosed(ref, 0, false); // Or its owner would wait for it for ever.
      return;
    }
    for (OrderBook.Match match : book(order).submit(order)) {
      Order resting = match.resting();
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
    Open target = open.get(Instruction.ref(event));
    if (target != null && book(target.order).remove(target.order)) {
      close(target.order, true);
    }
  }

  private void route(Order order) {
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
    Order order = requireNonNull(routed.remove(execution.getLong(ROUTE_ID)));
    if (execution.has(PRICE)) {
      context.publish(
          notice(FILL, order.ref)
              .addSecretPart(QUANTITY, order.remaining, order.ref)
              .addSecretPart(PRICE, execution.get(PRICE, BigDecimal.class), order.ref));
      order.remaining = 0;
    }
    close(order, false);
  }

  private void close(Order order, boolean cancelled) {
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

  private OrderBook book(Order order) {
    return books.computeIfAbsent(order.symbol, symbol -> new OrderBook());
  }
}
