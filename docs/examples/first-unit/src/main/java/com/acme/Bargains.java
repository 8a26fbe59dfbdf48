package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Asks to buy whatever is offered below a limit. */
public class Bargains implements Unit {
  @Override
  public void start(UnitContext context) {
    double limit = context.config("limit", Double.class);
    context.subscribe(
        Filter.eq("type", "tick").and(Filter.lt("price", limit)),
        tick -> context.publish(context.createEvent().addPart("buy", tick.getString("symbol"))));
  }
}
