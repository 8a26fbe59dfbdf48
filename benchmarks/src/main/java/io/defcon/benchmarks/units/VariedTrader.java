package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.logic.Divergence;
import java.util.List;

/**
 * The core workload's trader and monitor, written the less convenient way: their filters are
 * selectors with ranges of their own, the names of parts are made at run time, and an order has a
 * dozen parts.
 */
@SuppressWarnings("NullAway.Init") // Set in start.
public final class VariedTrader implements Unit {
  private UnitContext context;
  private Names names;
  private String name;
  private String symbol;
  private Boolean buying;
  private Label toBroker;
  private long orders;

  /** The names of parts, none of which is the JVM's own object for its text. */
  public static final class Names {
    public final String type = made("type");
    public final String symbol = made("symbol");
    public final String price = made("price");
    public final String size = made("size");
    public final String bid = made("bid");
    public final String ask = made("ask");
    public final String high = made("high");
    public final String low = made("low");
    public final String sequence = made("sequence");
    public final String venue = made("venue");
    public final String currency = made("currency");
    public final String session = made("session");
    final String buying = made("buying");
    final String ref = made("ref");
    final String name = made("name");

    private static String made(String text) {
      return String.valueOf(text.toCharArray());
    }
  }

  /** Watches a pair within a band of prices and sizes. */
  public static final class Monitor implements Unit {
    @Override
    public void start(UnitContext context) {
      Names names = new Names();
      String price = names.price;
      Divergence divergence = new Divergence();
      double margin = Math.floorMod(context.config("name", String.class).hashCode(), 1_000) / 100.0;
      for (boolean isFirst : List.of(true, false)) {
        String symbol = context.config(isFirst ? "first" : "second", String.class);
        context.subscribe(
            Filter.parse(
                "type = 'tick' AND symbol = '"
                    + symbol
                    + "' AND price BETWEEN "
                    + (50 + margin)
                    + " AND "
                    + (200 - margin)
                    + " AND size > "
                    + margin),
            tick -> {
              if (divergence.onPrice(isFirst, tick.getDouble(price))) {
                context.publish(
                    context
                        .createEvent()
                        .addPart(names.type, "signal")
                        .addPart(price, divergence.price()));
              }
            });
      }
    }
  }

  @Override
  public void start(UnitContext unitContext) {
    context = unitContext;
    names = new Names();
    name = context.config("name", String.class);
    symbol = context.config("first", String.class);
    buying = context.config("buying", Boolean.class);
    toBroker = Label.secret(context.config("broker", Tag.class));
    Tag own = context.createTag(name);
    context.instantiateUnit(
        UnitSpec.of(Monitor.class)
            .config("name", name)
            .config("first", symbol)
            .config("second", context.config("second", String.class))
            .input(Label.secret(own).plusIntegrity(context.config("exchange", Tag.class))));
    context.changeInLabel(LabelChange.ADD_SECRECY, own);
    context.subscribe(Filter.parse("type = 'signal' AND price > 0.5"), this::order);
  }

  private void order(Event signal) {
    Tag ref = context.createTag("order");
    double price = signal.getDouble(names.price);
    context.publish(
        context
            .createEvent()
            .addPart(toBroker, names.type, "order")
            .addPart(toBroker, names.symbol, symbol)
            .addPart(toBroker, names.buying, buying)
            .addPart(toBroker, names.price, price)
            .addPart(toBroker, names.size, 100)
            .addPart(toBroker, names.high, price * 1.01)
            .addPart(toBroker, names.low, price * 0.99)
            .addPart(toBroker, names.sequence, orders++)
            .addPart(toBroker, names.venue, "XNYS")
            .addPart(toBroker, names.currency, "USD")
            .addPart(toBroker, names.ref, ref)
            .attachPrivilegeToPart(names.ref, ref, Privilege.ADD)
            .addPart(toBroker.plusSecrecy(ref), names.name, name));
  }
}
