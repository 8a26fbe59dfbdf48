package io.defcon.demo.trader;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_INTEGRITY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.STATEMENT;
import static io.defcon.demo.shared.EventTypes.TARGET;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.OWNER;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.POSITION;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Trades for a user's strategy, which can hear nothing else and talk to nothing else. */
public final class StrategyDesk implements Unit {
  @Override
  public void start(UnitContext context) {
    Platform platform = context.config(PLATFORM, Platform.class);
    Tag client = context.config(OWNER, Tag.class);
    context.changeInLabel(ADD_SECRECY, client);
    Service service = new Service(context, platform, client);
    SubscriptionOptions original = SubscriptionOptions.defaults().asPublished();
    context.subscribe(
        Filter.eq(TYPE, TICK), original.endorsedBy(platform.market()), service::onTick);
    context.subscribe(
        Filter.eq(TYPE, TRADE), original.endorsedBy(platform.broker()), service::onTrade);
    context.subscribe(
        Filter.eq(TYPE, WARNING),
        original.endorsedBy(platform.regulator()),
        warning -> service.onWarning());
    context.subscribe(Filter.eq(TYPE, TARGET), original.endorsedBy(client), service::onTarget);
    context.subscribe(
        Filter.eq(TYPE, END),
        original.endorsedBy(platform.exchange()),
        end -> service.orders.state(context.createTag(STATEMENT), service.warnings));
  }

  private static final class Service {
    private final UnitContext context;
    private final Tag client;
    private final Map<String, BigDecimal> prices = new HashMap<>();
    final OrderManager orders;
    long warnings;

    Service(UnitContext context, Platform platform, Tag client) {
      this.context = context;
      this.client = client;
      this.orders = new OrderManager(context, platform, this::onFill);
    }

    void onTick(Event tick) {
      prices.put(tick.getString(SYMBOL), tick.get(PRICE, BigDecimal.class));
      relay(TICK, copy -> copyPrice(tick, copy));
    }

    void onTrade(Event trade) {
      relay(TRADE, copy -> copyPrice(trade, copy));
    }

    void onWarning() {
      warnings++;
      relay(WARNING, warning -> {});
    }

    void onTarget(Event event) {
      try {
        Target target = Target.read(event, prices);
        orders.aim(target.symbol(), target.position(), target.limit(), target.limit());
      } catch (Target.Refusal refusal) {
        context.log("a target was refused: " + refusal.getMessage());
      }
    }

    private void onFill(String symbol, long shares, BigDecimal price, long position) {
      relay(
          FILL,
          fill ->
              fill.addPart(SYMBOL, symbol)
                  .addPart(QUANTITY, shares)
                  .addPart(PRICE, price)
                  .addPart(POSITION, position));
    }

    private static void copyPrice(Event from, Event to) {
      to.addPart(SYMBOL, from.getString(SYMBOL))
          .addPart(PRICE, from.get(PRICE, BigDecimal.class))
          .addPart(QUANTITY, from.get(QUANTITY, BigDecimal.class));
    }

    /** The client's tag is on nothing else, or the broker could link its orders by it. */
    private void relay(String type, Consumer<Event> contents) {
      context.changeOutLabel(ADD_SECRECY, client);
      context.changeOutLabel(ADD_INTEGRITY, client);
      Event event = context.createEvent().addPart(TYPE, type);
      contents.accept(event);
      context.publish(event);
      context.changeOutLabel(REMOVE_INTEGRITY, client);
      context.changeOutLabel(REMOVE_SECRECY, client);
    }
  }
}
