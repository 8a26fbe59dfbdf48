package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitContext;
import java.time.Duration;
import java.util.List;

/** Keeps one order's name, adds it to the trade for its trader alone, and answers an audit. */
@SuppressWarnings("NullAway.Init") // Set in start.
public final class ClerkUnit implements ManagedUnit {
  private UnitContext context;
  private UnitBehaviour behaviour;

  @Override
  public void start(UnitContext unitContext) {
    context = unitContext;
    behaviour = UnitBehaviour.of(context);
    if (!behaviour.labelled()) {
      List<?> order = context.config("order", List.class);
      serve(order.get(0), (String) order.get(1), (Boolean) order.get(2));
    }
  }

  @Override
  public void onEvent(Event order) {
    serve(order.get("ref", Tag.class), order.getString("name"), order.get("buying", Boolean.class));
  }

  private void serve(Object ref, String name, boolean buying) {
    behaviour.subscribe(
        context,
        Filter.eq(buying ? "buyRef" : "sellRef", ref),
        trade -> {
          trade.addPart(buying ? "buyName" : "sellName", name);
          // The regulator answers the trade at once, so its request is queued ahead of this timer.
          context.schedule(Duration.ZERO, context::stop);
        });
    behaviour.subscribe(
        context,
        Filter.eq("audit", ref),
        request -> {
          Event answer =
              context
                  .createEvent()
                  .addPart(behaviour.secretTo(context, "regulator"), "identity", name);
          context.publish(
              ref instanceof Tag tag
                  ? answer.attachPrivilegeToPart("identity", tag, Privilege.ADD)
                  : answer);
        });
  }
}
