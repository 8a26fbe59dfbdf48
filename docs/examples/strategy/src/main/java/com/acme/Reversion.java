package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Buys below a moving average, and sells above it. */
public class Reversion implements Unit {
  private double average;

  @Override
  public void start(UnitContext context) {
    String symbol = context.config("first", String.class);
    context.subscribe(
        Filter.eq("type", "tick").and(Filter.eq("symbol", symbol)),
        tick -> {
          double price = tick.getDouble("price");
          average = average == 0 ? price : average + (price - average) / 500;
          if (Math.abs(price / average - 1) > 0.002) {
            context.publish(
                context
                    .createEvent()
                    .addPart("type", "target")
                    .addPart("symbol", symbol)
                    .addPart("position", price < average ? 500 : -500));
          }
        });
  }
}
