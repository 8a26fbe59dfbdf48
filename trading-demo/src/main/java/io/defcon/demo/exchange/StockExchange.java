package io.defcon.demo.exchange;

import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.EXECUTION;
import static io.defcon.demo.shared.EventTypes.QUOTE;
import static io.defcon.demo.shared.EventTypes.ROUTE;
import static io.defcon.demo.shared.EventTypes.STATEMENT;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.PartNames.CASH;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.POSITIONS;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.ROUTE_ID;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Endorses the feed's prices as ticks, and takes the other side of routed orders at the last price.
 */
public final class StockExchange implements Unit {
  private final Map<String, BigDecimal> prices = new HashMap<>();
  private final Map<String, Long> positions = new TreeMap<>();
  private BigDecimal cash = BigDecimal.ZERO;

  @Override
  public void start(UnitContext context) {
    Platform platform = context.config(PLATFORM, Platform.class);
    Tag own = platform.exchange();
    SubscriptionOptions original = SubscriptionOptions.defaults().asPublished();
    context.subscribe(
        Filter.eq(TYPE, QUOTE), original.endorsedBy(own), quote -> onQuote(context, quote));
    context.subscribe(
        Filter.eq(TYPE, ROUTE),
        original.endorsedBy(platform.broker()),
        route -> onRoute(context, route, platform.broker()));
    context.subscribe(
        Filter.eq(TYPE, END),
        original.endorsedBy(own),
        end ->
            context.publish(
                context
                    .createEvent()
                    .addSecretPart(TYPE, STATEMENT, own)
                    .addSecretPart(POSITIONS, positions, own)
                    .addSecretPart(CASH, cash, own)));
  }

  private void onQuote(UnitContext context, Event quote) {
    String symbol = quote.getString(SYMBOL);
    BigDecimal price = quote.get(PRICE, BigDecimal.class);
    prices.put(symbol, price);
    context.publish(
        context
            .createEvent()
            .addPart(TYPE, TICK)
            .addPart(SYMBOL, symbol)
            .addPart(PRICE, price)
            .addPart(QUANTITY, quote.get(QUANTITY, BigDecimal.class))
            .addPart(NUMBER, quote.getLong(NUMBER)));
  }

  private void onRoute(UnitContext context, Event route, Tag broker) {
    Event execution =
        context
            .createEvent()
            .addSecretPart(TYPE, EXECUTION, broker)
            .addSecretPart(ROUTE_ID, route.getLong(ROUTE_ID), broker);
    String symbol = route.getString(SYMBOL);
    BigDecimal price = prices.get(symbol);
    if (price != null) {
      long sold = route.get(SIDE, Side.class).sign() * route.getLong(QUANTITY);
      positions.merge(symbol, -sold, Long::sum);
      cash = cash.add(price.multiply(BigDecimal.valueOf(sold)));
      execution.addSecretPart(PRICE, price, broker);
    }
    context.publish(execution);
  }
}
