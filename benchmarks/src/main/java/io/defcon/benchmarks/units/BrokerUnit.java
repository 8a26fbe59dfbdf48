package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.benchmarks.logic.Matcher;

/** Matches secret orders, and publishes the trades. */
public final class BrokerUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    Matcher<Tag> matcher = new Matcher<>();
    context.subscribe(
        Filter.eq("type", "order"),
        order -> {
          String symbol = order.getString("symbol");
          boolean buying = order.get("buying", Boolean.class);
          Tag ref = order.get("ref", Tag.class);
          Tag other = matcher.match(symbol, buying, ref);
          if (other != null) {
            context.publish(
                context
                    .createEvent()
                    .addPart("type", "trade")
                    .addPart("symbol", symbol)
                    .addPart("price", order.getDouble("price"))
                    .addPart("buyRef", buying ? ref : other)
                    .addPart("sellRef", buying ? other : ref));
          }
        });
  }
}
