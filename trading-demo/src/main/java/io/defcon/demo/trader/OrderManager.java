package io.defcon.demo.trader;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_INTEGRITY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.DELEGATE_ADD;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.STATEMENT;
import static io.defcon.demo.shared.PartNames.CANCELLED;
import static io.defcon.demo.shared.PartNames.CASH;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.POSITIONS;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;
import static io.defcon.demo.shared.PartNames.WARNINGS;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works a trader's positions toward their targets, and keeps its books from the fills.
 *
 * <p>The broker cannot tell that two orders have one owner, so only the trader can keep from
 * crossing itself. It has one order at a time in each symbol, and turns round only once the broker
 * has closed the last.
 */
final class OrderManager {
  private static final long OPEN = -1;

  /** Hears of each fill, after the books have it. */
  interface Fills {
    void onFill(String symbol, long shares, BigDecimal price, long position);
  }

  private static final class Leg {
    final String symbol;
    long position;
    long target;
    BigDecimal bid = BigDecimal.ZERO;
    BigDecimal ask = BigDecimal.ZERO;
    @Nullable Ticket working;

    Leg(String symbol) {
      this.symbol = symbol;
    }
  }

  private static final class Ticket {
    final Tag ref;
    final Leg leg;
    final Side side;
    final long quantity;
    long filled;

    /** The broker's total. A trade comes by way of the clerk, so it can arrive after this does. */
    long finalQuantity = OPEN;

    boolean cancelSent;
    boolean refused;

    Ticket(Tag ref, Leg leg, Side side, long quantity) {
      this.ref = ref;
      this.leg = leg;
      this.side = side;
      this.quantity = quantity;
    }
  }

  private final UnitContext context;
  private final Platform platform;
  private final String name;
  private final Fills fills;
  private final Map<String, Leg> legs = new TreeMap<>();
  private final Map<Tag, Ticket> tickets = new HashMap<>();
  private BigDecimal cash = BigDecimal.ZERO;

  OrderManager(UnitContext context, Platform platform, Fills fills) {
    this.context = context;
    this.fills = fills;
    this.platform = platform;
    this.name = context.config(NAME, String.class);
    SubscriptionOptions fromBroker = SubscriptionOptions.defaults().endorsedBy(platform.broker());
    for (Side side : Side.values()) {
      context.subscribe(
          Filter.exists(side.namePart()), fromBroker, trade -> onFill(trade, side.refPart()));
    }
    context.subscribe(Filter.eq(TYPE, FILL), fromBroker, fill -> onFill(fill, REF));
    context.subscribe(Filter.eq(TYPE, CLOSED), fromBroker, this::onClosed);
    context.subscribe(Filter.eq(TYPE, EXPIRED), fromBroker, this::onExpired);
  }

  /** Sets the position to reach, and the limits for buying and selling on the way. */
  void aim(String symbol, long target, BigDecimal bid, BigDecimal ask) {
    Leg leg = legs.computeIfAbsent(symbol, Leg::new);
    leg.target = target;
    leg.bid = bid;
    leg.ask = ask;
    work(leg);
  }

  /** Tells the host what is held, under a tag that keeps it from everyone else. */
  void state(Tag own, long warnings) {
    Map<String, Long> positions = new TreeMap<>();
    legs.forEach((symbol, leg) -> positions.put(symbol, leg.position));
    context.publish(
        context
            .createEvent()
            .addSecretPart(TYPE, STATEMENT, own)
            .addSecretPart(POSITIONS, positions, own)
            .addSecretPart(CASH, cash, own)
            .addSecretPart(WARNINGS, warnings, own));
  }

  private void work(Leg leg) {
    long wanted = leg.target - leg.position;
    Ticket working = leg.working;
    if (working == null && wanted != 0) {
      place(leg, wanted > 0 ? Side.BUY : Side.SELL, Math.abs(wanted));
    } else if (working != null
        && !working.cancelSent
        && Long.signum(wanted) != working.side.sign()) {
      working.cancelSent = true;
      send(working.ref, cancel -> cancel.addSecretPart(TYPE, CANCEL, platform.broker()));
    }
  }

  private void place(Leg leg, Side side, long quantity) {
    Tag ref = context.createTag("order");
    Tag broker = platform.broker();
    context.changeInLabel(ADD_SECRECY, ref);
    leg.working = new Ticket(ref, leg, side, quantity);
    tickets.put(ref, leg.working);
    send(
        ref,
        order ->
            order
                .addSecretPart(TYPE, ORDER, broker)
                .attachPrivilegeToPart(REF, ref, ADD)
                .addSecretPart(SYMBOL, leg.symbol, broker)
                .addSecretPart(SIDE, side, broker)
                .addSecretPart(PRICE, side == Side.BUY ? leg.bid : leg.ask, broker)
                .addSecretPart(QUANTITY, quantity, broker)
                .addSecretPart(NAME, name, broker, ref)
                .attachPrivilegeToPart(NAME, ref, DELEGATE_ADD));
  }

  /** Endorsed with the order's own tag: a trade makes the tag public, but not the privilege. */
  private void send(Tag ref, Consumer<Event> contents) {
    context.changeOutLabel(ADD_INTEGRITY, ref);
    Event event = context.createEvent().addSecretPart(REF, ref, platform.broker());
    contents.accept(event);
    context.publish(event);
    context.changeOutLabel(REMOVE_INTEGRITY, ref);
  }

  private void onFill(Event fill, String refPart) {
    Ticket ticket = requireNonNull(tickets.get(fill.get(refPart, Tag.class)));
    long quantity = fill.getLong(QUANTITY);
    long shares = ticket.side.sign() * quantity;
    ticket.filled += quantity;
    ticket.leg.position += shares;
    BigDecimal price = fill.get(PRICE, BigDecimal.class);
    cash = cash.subtract(price.multiply(BigDecimal.valueOf(shares)));
    settle(ticket);
    fills.onFill(ticket.leg.symbol, shares, price, ticket.leg.position);
  }

  private void onClosed(Event closed) {
    Ticket ticket = requireNonNull(tickets.get(closed.get(REF, Tag.class)));
    ticket.finalQuantity = closed.getLong(QUANTITY);
    ticket.refused =
        ticket.finalQuantity < ticket.quantity && !closed.get(CANCELLED, Boolean.class);
    settle(ticket);
  }

  private void settle(Ticket ticket) {
    if (ticket.filled == ticket.finalQuantity) {
      ticket.leg.working = null;
      // A refused order would be refused again; the next signal brings another.
      if (!ticket.refused) {
        work(ticket.leg);
      }
    }
  }

  private void onExpired(Event expired) {
    Tag ref = expired.get(REF, Tag.class);
    tickets.remove(ref);
    context.changeInLabel(REMOVE_SECRECY, ref);
  }
}
