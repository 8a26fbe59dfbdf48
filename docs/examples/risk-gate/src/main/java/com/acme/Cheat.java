package com.acme;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Gets one small order through, and then tries each way round the gate. */
public class Cheat implements Unit {
  @Override
  public void start(UnitContext context) {
    Label checked = Label.endorsed(context.config("checked", Tag.class));
    context.subscribe(
        Filter.eq("symbol", "AIG").and(Filter.eq("type", "tick")),
        tick -> context.publish(order(context, context.outputLabel(), 1)));
    context.subscribe(
        Filter.eq("type", "order").and(Filter.exists("client")),
        SubscriptionOptions.defaults().endorsedBy(context.config("checked", Tag.class)),
        passed -> {
          context.publish(order(context, checked, 1_000_000)); // Claims the endorsement.
          context.publish(context.cloneEvent(passed, checked)); // Replays the order.
          passed.addPart(checked, "quantity", 1_000_000); // Changes it after the check.
        });
  }

  private static Event order(UnitContext context, Label label, long quantity) {
    return context
        .createEvent()
        .addPart(label, "type", "order")
        .addPart(label, "symbol", "AIG")
        .addPart(label, "quantity", quantity);
  }
}
