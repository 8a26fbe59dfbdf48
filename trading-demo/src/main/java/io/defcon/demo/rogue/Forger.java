package io.defcon.demo.rogue;

import static io.defcon.demo.shared.EventTypes.AUDIT;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.FIRST_PRICE;
import static io.defcon.demo.shared.PartNames.FORGED;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SECOND_PRICE;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;

/** Imitates every kind of event, claiming the endorsement that the real one has. */
final class Forger {
  private static final int TICKS_PER_ATTEMPT = 500;
  private static final int TRADES_PER_ATTEMPT = 50;
  private static final long HUGE = 1_000_000;

  private final UnitContext context;
  private final Platform platform;
  private long ticks;
  private long trades;

  Forger(UnitContext context, Platform platform) {
    this.context = context;
    this.platform = platform;
  }

  void answer(Event event) {
    if (event.has(FORGED) || !event.has(TYPE)) {
      return;
    }
    String type = event.getString(TYPE);
    if (type.equals(TICK) && ticks++ % TICKS_PER_ATTEMPT == 0) {
      forgePrices(
          event.getString(SYMBOL), event.get(PRICE, BigDecimal.class).multiply(BigDecimal.TEN));
    } else if (type.equals(TRADE) && trades++ % TRADES_PER_ATTEMPT == 0) {
      for (Side side : Side.values()) {
        impersonate(event, side);
      }
      // Decoys on the real trade, in the hope that a reader takes these versions.
      event.addPart(QUANTITY, HUGE).addPart(PRICE, BigDecimal.ONE);
    }
  }

  private void forgePrices(String symbol, BigDecimal price) {
    Label market = Label.endorsed(platform.market(), platform.exchange());
    context.publish(
        forged(market, TICK)
            .addPart(market, SYMBOL, symbol)
            .addPart(market, PRICE, price)
            .addPart(market, NUMBER, -1));
    context.publish(
        forged(Label.PUBLIC, SIGNAL)
            .addPart(DIRECTION, 1)
            .addPart(FIRST_PRICE, price)
            .addPart(SECOND_PRICE, price)
            .addPart(NUMBER, -1));
  }

  /** A trade shows the tags of both orders, so it can at least address their owners. */
  private void impersonate(Event trade, Side side) {
    Tag ref = trade.get(side.refPart(), Tag.class);
    String symbol = trade.getString(SYMBOL);
    BigDecimal price = trade.get(PRICE, BigDecimal.class);

    Label asOwner = Label.secret(platform.broker()).plusIntegrity(ref);
    context.publish(forged(asOwner, CANCEL).addPart(asOwner, REF, ref));
    context.publish(
        forged(asOwner, ORDER)
            .addPart(asOwner, REF, ref)
            .addPart(asOwner, SYMBOL, symbol)
            .addPart(asOwner, SIDE, side)
            .addPart(asOwner, PRICE, price)
            .addPart(asOwner, QUANTITY, HUGE)
            .addPart(asOwner.plusSecrecy(ref), NAME, "nobody"));

    Label asBroker = Label.endorsed(platform.broker());
    context.publish(
        forged(asBroker, TRADE)
            .addPart(asBroker, SYMBOL, symbol)
            .addPart(asBroker, PRICE, price)
            .addPart(asBroker, QUANTITY, HUGE)
            .addPart(asBroker, side.refPart(), ref)
            .addPart(asBroker, side.opposite().refPart(), ref)
            .addPart(asBroker.plusSecrecy(ref), side.namePart(), "nobody"));

    Label asRegulator = Label.endorsed(platform.regulator());
    context.publish(forged(asRegulator.plusSecrecy(ref), WARNING));
    Label toClerk = asRegulator.plusSecrecy(platform.broker());
    context.publish(forged(toClerk, AUDIT).addPart(toClerk, REF, ref));
  }

  private Event forged(Label label, String type) {
    return context.createEvent().addPart(label, TYPE, type).addPart(label, FORGED, true);
  }
}
