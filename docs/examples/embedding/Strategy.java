package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** A client's code, delivered as acme.jar. It needs to know nothing of labels. */
public class Strategy implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribe(
        Filter.parse("type = 'tick' AND price < 14"),
        tick -> context.publish(context.createEvent().addPart("buy", tick.getString("symbol"))));
  }
}
