package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.benchmarks.logic.Divergence;
import java.util.List;

/** Reads endorsed ticks, and writes signals that are secret to its trader. */
public final class MonitorUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    UnitBehaviour behaviour = UnitBehaviour.of(context);
    Divergence divergence = new Divergence();
    // Without labels, only a name can say whom a signal is for.
    String trader = behaviour.labelled() ? null : context.config("name", String.class);
    for (boolean isFirst : List.of(true, false)) {
      String symbol = context.config(isFirst ? "first" : "second", String.class);
      behaviour.subscribe(
          context,
          Filter.eq("type", "tick").and(Filter.eq("symbol", symbol)),
          tick -> {
            if (divergence.onPrice(isFirst, tick.getDouble("price"))) {
              Event signal =
                  context
                      .createEvent()
                      .addPart("type", "signal")
                      .addPart("price", divergence.price());
              context.publish(trader == null ? signal : signal.addPart("trader", trader));
            }
          });
    }
  }
}
