package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.logic.OrderMatcher;
import java.util.List;

/**
 * Matches secret orders, and publishes the trades. In the full workload each order also gets a
 * clerk.
 */
public final class BrokerUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    UnitBehaviour behaviour = UnitBehaviour.of(context);
    if (behaviour.full()) {
      hireClerks(context, behaviour);
    }
    OrderMatcher<Object> matcher = new OrderMatcher<>();
    behaviour.subscribe(
        context,
        Filter.eq("type", "order"),
        order -> {
          String symbol = order.getString("symbol");
          boolean buying = order.get("buying", Boolean.class);
          Object ref = order.get("ref", Object.class);
          Object other = matcher.match(symbol, buying, ref);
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

  /** Without labels a managed subscription has one instance for all, so children stand in. */
  private static void hireClerks(UnitContext context, UnitBehaviour behaviour) {
    UnitSpec clerk =
        behaviour.spec(ClerkUnit.class).config("regulator", context.config("regulator", Tag.class));
    Filter named = Filter.eq("type", "order").and(Filter.exists("name"));
    if (behaviour.labelled()) {
      context.subscribeManaged(named, clerk);
    } else {
      context.subscribe(
          named,
          order ->
              context.instantiateUnit(
                  clerk.config(
                      "order",
                      List.of(
                          order.getString("ref"),
                          order.getString("name"),
                          order.get("buying", Boolean.class)))));
    }
  }
}
