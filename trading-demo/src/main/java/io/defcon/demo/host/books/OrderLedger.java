package io.defcon.demo.host.books;

import static io.defcon.demo.shared.EventTypes.AUDIT;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.STATEMENT;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.CANCELLED;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.FORGED;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;
import static io.defcon.demo.shared.PartNames.WARNINGS;

import io.defcon.Filter;
import io.defcon.Tag;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.shared.Side;
import io.defcon.host.Tap;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The host's own record, from a tap. It knows who placed each order, as no unit does, so it can
 * check the parties against each other. Written on one worker; read it while the runtime is idle.
 */
public final class OrderLedger implements Tap {
  /** From another node: a trader has placed an order, after the signals reported so far. */
  public static final String PLACED = "placed";

  public static final Filter EVENTS =
      Filter.in(
          TYPE, SIGNAL, ORDER, CANCEL, TRADE, FILL, CLOSED, EXPIRED, AUDIT, WARNING, STATEMENT,
          TICK, PLACED);

  /** Hears of each fill, with the trader that it was for. */
  public interface Fills {
    void onFill(String trader, String symbol, long shares, BigDecimal price);
  }

  private static final class Placed {
    final String trader;
    final String symbol;
    final Side side;
    @Nullable Origin origin;

    /** Whether it came from another node, whose report of its origin is still on its way. */
    boolean unreported;

    boolean cancelAsked;
    boolean closed;

    Placed(String trader, String symbol, Side side) {
      this.trader = trader;
      this.symbol = symbol;
      this.side = side;
    }
  }

  /** The tick that led to a signal, and when it was sent. */
  private record Origin(long tick, long nanos) {}

  private record Matched(Placed buy, Placed sell, long nanos) {}

  /** When the latest ticks were sent. The feed never runs this far ahead of the platform. */
  private final long[] sentNanos = new long[65_536];

  private final Queue<Matched> untimed = new ArrayDeque<>();
  private final Map<Tag, Placed> unreported = new HashMap<>();
  private final Fills fills;
  private final Map<String, Origin> lastSignal = new HashMap<>();
  private final Map<Tag, Placed> placed = new HashMap<>();
  private final Map<String, PartyAccount> fromFills = new HashMap<>();
  private volatile int unexpired;

  public final Map<String, PartyAccount> statements = new TreeMap<>();
  public final Histogram tickToTrade = new Histogram(3);
  public long entries;
  public long exits;
  public long orders;
  public long deskOrders;
  public long deskFills;
  public long cancels;
  public long trades;
  public long exchangeFills;
  public long selfCrosses;
  public long republished;
  long audits;
  public long warnings;
  private long warningsHeeded;

  /** Things that an honest party did, and that only a forgery could have asked for. */
  private long unexplained;

  public OrderLedger(Fills fills) {
    this.fills = fills;
  }

  /** On the feed's thread, just before it publishes the tick of this number. */
  public void onSend(long tick) {
    sentNanos[(int) (tick % sentNanos.length)] = System.nanoTime();
  }

  /** Whether every order has closed and its clerk has ended. Any thread. */
  public boolean isSettled() {
    return unexpired == 0;
  }

  /** How often a party was fooled, as far as its actions and its statement show. */
  public long forgeriesAccepted() {
    long wrongBooks =
        statements.entrySet().stream()
            .filter(stated -> stated.getKey().startsWith(PartyDeployer.TRADER_PREFIX))
            .filter(
                stated ->
                    !stated
                        .getValue()
                        .agreesWith(fromFills.getOrDefault(stated.getKey(), new PartyAccount())))
            .count();
    return unexplained
        + unreported.size()
        + wrongBooks
        + Math.max(0, warningsHeeded - warnings)
        + Math.max(0, warnings - audits);
  }

  @Override
  public void onEvent(Observation event) {
    String party = TappedEvents.party(event);
    boolean remote = party.startsWith(PartyDeployer.NODE_PREFIX);
    if (remote) {
      party =
          TappedEvents.find(event, FORGED) != null
              ? PartyDeployer.ROGUE
              : String.valueOf(TappedEvents.find(event, NAME));
    }
    if (party.equals(PartyDeployer.ROGUE)) {
      return;
    }
    switch (TappedEvents.get(event, TYPE, String.class)) {
      case TICK -> republished += party.equals(PartyDeployer.EXCHANGE) ? 0 : 1;
      case SIGNAL -> onSignal(party, event);
      case ORDER -> onOrder(party, event, remote);
      case PLACED -> trace(unreported.remove(TappedEvents.get(event, REF, Tag.class)));
      case CANCEL -> withOrder(event, REF, order -> order.cancelAsked = true);
      case TRADE -> onTrade(event);
      case FILL -> {
        exchangeFills++;
        withOrder(event, REF, order -> book(order, event));
      }
      case CLOSED -> withOrder(event, REF, order -> onClosed(order, event));
      case EXPIRED -> {
        placed.remove(TappedEvents.get(event, REF, Tag.class));
        unexpired = placed.size();
      }
      case AUDIT -> audits++;
      case WARNING -> warnings++;
      default -> onStatement(party, event);
    }
  }

  private void onSignal(String trader, Observation signal) {
    long tick = TappedEvents.get(signal, NUMBER, Long.class);
    boolean exit = TappedEvents.get(signal, DIRECTION, Long.class) == 0;
    exits += exit ? 1 : 0;
    entries += exit ? 0 : 1;
    if (tick < 1) {
      unexplained++;
    } else {
      lastSignal.put(trader, new Origin(tick, sentNanos[(int) (tick % sentNanos.length)]));
    }
  }

  private void onOrder(String trader, Observation event, boolean remote) {
    orders++;
    Tag ref = TappedEvents.get(event, REF, Tag.class);
    Placed order =
        new Placed(
            trader,
            TappedEvents.get(event, SYMBOL, String.class),
            TappedEvents.get(event, SIDE, Side.class));
    placed.put(ref, order);
    unexpired = placed.size();
    if (remote) {
      order.unreported = true;
      unreported.put(ref, order);
    } else {
      trace(order);
    }
  }

  /** Puts an order down to its trader's last signal. */
  private void trace(@Nullable Placed order) {
    if (order == null) {
      unexplained++;
      return;
    }
    order.origin = lastSignal.get(order.trader);
    order.unreported = false;
    if (order.trader.equals(PartyDeployer.DESK)) {
      deskOrders++;
    } else if (order.origin == null) {
      unexplained++;
    }
    timeTrades();
  }

  private void timeTrades() {
    while (!untimed.isEmpty()
        && !untimed.peek().buy.unreported
        && !untimed.peek().sell.unreported) {
      Matched trade = untimed.remove();
      Origin buy = trade.buy.origin;
      Origin sell = trade.sell.origin;
      if (buy != null && sell != null) {
        tickToTrade.recordValue(trade.nanos - (buy.tick > sell.tick ? buy : sell).nanos);
      }
    }
  }

  private void onTrade(Observation trade) {
    trades++;
    Placed buy = placed.get(TappedEvents.get(trade, Side.BUY.refPart(), Tag.class));
    Placed sell = placed.get(TappedEvents.get(trade, Side.SELL.refPart(), Tag.class));
    if (buy == null || sell == null || buy.closed || sell.closed) {
      unexplained++;
      return;
    }
    selfCrosses += buy.trader.equals(sell.trader) ? 1 : 0;
    book(buy, trade);
    book(sell, trade);
    untimed.add(new Matched(buy, sell, System.nanoTime()));
    timeTrades();
  }

  private void onClosed(Placed order, Observation closed) {
    boolean cancelled = TappedEvents.get(closed, CANCELLED, Boolean.class);
    cancels += cancelled ? 1 : 0;
    unexplained += order.closed || (cancelled && !order.cancelAsked) ? 1 : 0;
    order.closed = true;
  }

  private void onStatement(String party, Observation statement) {
    statements.put(party, PartyAccount.stated(statement));
    warningsHeeded += TappedEvents.find(statement, WARNINGS) instanceof Long heeded ? heeded : 0;
  }

  private void book(Placed order, Observation fill) {
    long shares = order.side.sign() * TappedEvents.get(fill, QUANTITY, Long.class);
    BigDecimal price = TappedEvents.get(fill, PRICE, BigDecimal.class);
    fromFills
        .computeIfAbsent(order.trader, trader -> new PartyAccount())
        .fill(order.symbol, shares, price);
    deskFills += order.trader.equals(PartyDeployer.DESK) ? 1 : 0;
    fills.onFill(order.trader, order.symbol, shares, price);
  }

  private void withOrder(Observation event, String refPart, Consumer<Placed> action) {
    Placed order = placed.get(TappedEvents.get(event, refPart, Tag.class));
    if (order != null) {
      action.accept(order);
    } else if (!CANCEL.equals(TappedEvents.find(event, TYPE))) {
      unexplained++; // A cancel, though, may simply come too late.
    }
  }
}
