package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Orders 400 shares on each tick. */
public class Client implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribe(
        Filter.eq("type", "tick"),
        tick ->
            context.publish(
                context
                    .createEvent()
                    .addPart("type", "order")
                    .addPart("symbol", tick.getString("symbol"))
                    .addPart("quantity", 400)));
  }
}
