package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.benchmarks.logic.Divergence;
import java.util.List;

/** Reads endorsed ticks, and writes signals that are secret to its trader. */
public final class MonitorUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    Divergence divergence = new Divergence();
    for (boolean isFirst : List.of(true, false)) {
      String symbol = context.config(isFirst ? "first" : "second", String.class);
      context.subscribe(
          Filter.eq("type", "tick").and(Filter.eq("symbol", symbol)),
          tick -> {
            if (divergence.onPrice(isFirst, tick.getDouble("price"))) {
              context.publish(
                  context
                      .createEvent()
                      .addPart("type", "signal")
                      .addPart("price", divergence.price()));
            }
          });
    }
  }
}
