package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.CANCELLED;
import static io.defcon.demo.shared.Parts.DIRECTION;
import static io.defcon.demo.shared.Parts.FORGED;
import static io.defcon.demo.shared.Parts.NAME;
import static io.defcon.demo.shared.Parts.NUMBER;
import static io.defcon.demo.shared.Parts.PRICE;
import static io.defcon.demo.shared.Parts.QUANTITY;
import static io.defcon.demo.shared.Parts.REF;
import static io.defcon.demo.shared.Parts.SIDE;
import static io.defcon.demo.shared.Parts.SYMBOL;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Parts.WARNINGS;
import static io.defcon.demo.shared.Types.AUDIT;
import static io.defcon.demo.shared.Types.CANCEL;
import static io.defcon.demo.shared.Types.CLOSED;
import static io.defcon.demo.shared.Types.EXPIRED;
import static io.defcon.demo.shared.Types.FILL;
import static io.defcon.demo.shared.Types.ORDER;
import static io.defcon.demo.shared.Types.SIGNAL;
import static io.defcon.demo.shared.Types.STATEMENT;
import static io.defcon.demo.shared.Types.TICK;
import static io.defcon.demo.shared.Types.TRADE;
import static io.defcon.demo.shared.Types.WARNING;

import io.defcon.Filter;
import io.defcon.Tag;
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
final class Ledger implements Tap {
  /** From another node: a trader has placed an order, after the signals reported so far. */
  static final String PLACED = "placed";

  static final Filter EVENTS =
      Filter.in(
          TYPE, SIGNAL, ORDER, CANCEL, TRADE, FILL, CLOSED, EXPIRED, AUDIT, WARNING, STATEMENT,
          TICK, PLACED);

  /** Hears of each fill, with the trader that it was for. */
  interface Fills {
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

  private final SendTimes sendTimes;
  private final Queue<Matched> untimed = new ArrayDeque<>();
  private final Map<Tag, Placed> unreported = new HashMap<>();
  private final Fills fills;
  private final Map<String, Origin> lastSignal = new HashMap<>();
  private final Map<Tag, Placed> placed = new HashMap<>();
  private final Map<String, Account> fromFills = new HashMap<>();
  private volatile int unexpired;

  final Map<String, Account> statements = new TreeMap<>();
  final Histogram tickToTrade = new Histogram(3);
  long entries;
  long exits;
  long orders;
  long deskOrders;
  long deskFills;
  long cancels;
  long trades;
  long exchangeFills;
  long selfCrosses;
  long republished;
  long audits;
  long warnings;
  private long warningsHeeded;

  /** Things that an honest party did, and that only a forgery could have asked for. */
  private long unexplained;

  Ledger(SendTimes sendTimes, Fills fills) {
    this.fills = fills;
    this.sendTimes = sendTimes;
  }

  /** Whether every order has closed and its clerk has ended. Any thread. */
  boolean isSettled() {
    return unexpired == 0;
  }

  /** How often a party was fooled, as far as its actions and its statement show. */
  long forgeriesAccepted() {
    long wrongBooks =
        statements.entrySet().stream()
            .filter(stated -> stated.getKey().startsWith(Parties.TRADER_PREFIX))
            .filter(
                stated ->
                    !stated
                        .getValue()
                        .agreesWith(fromFills.getOrDefault(stated.getKey(), new Account())))
            .count();
    return unexplained
        + unreported.size()
        + wrongBooks
        + Math.max(0, warningsHeeded - warnings)
        + Math.max(0, warnings - audits);
  }

  @Override
  public void onEvent(Observation event) {
    String party = Observed.party(event);
    boolean remote = party.startsWith(Parties.NODE_PREFIX);
    if (remote) {
      party =
          Observed.find(event, FORGED) != null
              ? Parties.ROGUE
              : String.valueOf(Observed.find(event, NAME));
    }
    if (party.equals(Parties.ROGUE)) {
      return;
    }
    switch (Observed.get(event, TYPE, String.class)) {
      case TICK -> republished += party.equals(Parties.EXCHANGE) ? 0 : 1;
      case SIGNAL -> onSignal(party, event);
      case ORDER -> onOrder(party, event, remote);
      case PLACED -> trace(unreported.remove(Observed.get(event, REF, Tag.class)));
      case CANCEL -> withOrder(event, REF, order -> order.cancelAsked = true);
      case TRADE -> onTrade(event);
      case FILL -> {
        exchangeFills++;
        withOrder(event, REF, order -> book(order, event));
      }
      case CLOSED -> withOrder(event, REF, order -> onClosed(order, event));
      case EXPIRED -> {
        placed.remove(Observed.get(event, REF, Tag.class));
        unexpired = placed.size();
      }
      case AUDIT -> audits++;
      case WARNING -> warnings++;
      default -> onStatement(party, event);
    }
  }

  private void onSignal(String trader, Observation signal) {
    long tick = Observed.get(signal, NUMBER, Long.class);
    boolean exit = Observed.get(signal, DIRECTION, Long.class) == 0;
    exits += exit ? 1 : 0;
    entries += exit ? 0 : 1;
    if (tick < 1) {
      unexplained++;
    } else {
      lastSignal.put(trader, new Origin(tick, sendTimes.of(tick)));
    }
  }

  private void onOrder(String trader, Observation event, boolean remote) {
    orders++;
    Tag ref = Observed.get(event, REF, Tag.class);
    Placed order =
        new Placed(
            trader,
            Observed.get(event, SYMBOL, String.class),
            Observed.get(event, SIDE, Side.class));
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
    if (order.trader.equals(Parties.DESK)) {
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
    Placed buy = placed.get(Observed.get(trade, Side.BUY.refPart(), Tag.class));
    Placed sell = placed.get(Observed.get(trade, Side.SELL.refPart(), Tag.class));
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
    boolean cancelled = Observed.get(closed, CANCELLED, Boolean.class);
    cancels += cancelled ? 1 : 0;
    unexplained += order.closed || (cancelled && !order.cancelAsked) ? 1 : 0;
    order.closed = true;
  }

  private void onStatement(String party, Observation statement) {
    statements.put(party, Account.stated(statement));
    warningsHeeded += Observed.find(statement, WARNINGS) instanceof Long heeded ? heeded : 0;
  }

  private void book(Placed order, Observation fill) {
    long shares = order.side.sign() * Observed.get(fill, QUANTITY, Long.class);
    BigDecimal price = Observed.get(fill, PRICE, BigDecimal.class);
    fromFills
        .computeIfAbsent(order.trader, trader -> new Account())
        .fill(order.symbol, shares, price);
    deskFills += order.trader.equals(Parties.DESK) ? 1 : 0;
    fills.onFill(order.trader, order.symbol, shares, price);
  }

  private void withOrder(Observation event, String refPart, Consumer<Placed> action) {
    Placed order = placed.get(Observed.get(event, refPart, Tag.class));
    if (order != null) {
      action.accept(order);
    } else if (!CANCEL.equals(Observed.find(event, TYPE))) {
      unexplained++; // A cancel, though, may simply come too late.
    }
  }
}
