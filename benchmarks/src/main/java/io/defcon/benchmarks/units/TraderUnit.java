package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;

/**
 * Answers each signal with an order that has a fresh tag, a hidden name and a carried privilege.
 */
@SuppressWarnings("NullAway.Init") // Set in start.
public final class TraderUnit implements Unit {
  private UnitContext context;
  private String name;
  private String symbol;
  private Boolean buying;
  private Label toBroker;
  private boolean full;
  private long orders;

  @Override
  public void start(UnitContext unitContext) {
    context = unitContext;
    UnitBehaviour behaviour = UnitBehaviour.of(context);
    name = context.config("name", String.class);
    symbol = context.config("first", String.class);
    buying = context.config("buying", Boolean.class);
    toBroker = behaviour.secretTo(context, "broker");
    full = behaviour.full();
    UnitSpec monitor =
        behaviour
            .spec(MonitorUnit.class)
            .config("name", name)
            .config("first", symbol)
            .config("second", context.config("second", String.class));
    if (behaviour.labelled()) {
      Tag own = context.createTag(name);
      context.instantiateUnit(
          monitor.input(Label.secret(own).plusIntegrity(context.config("exchange", Tag.class))));
      context.changeInLabel(LabelChange.ADD_SECRECY, own);
      behaviour.subscribe(context, Filter.eq("type", "signal"), this::orderInSecret);
    } else {
      context.instantiateUnit(monitor);
      behaviour.subscribe(
          context, Filter.eq("type", "signal").and(Filter.eq("trader", name)), this::orderOpenly);
    }
    if (full) {
      behaviour.subscribe(context, Filter.eq(buying ? "buyName" : "sellName", name), this::filled);
    }
  }

  private Event order(Event signal, Object ref) {
    return context
        .createEvent()
        .addPart(toBroker, "type", "order")
        .addPart(toBroker, "symbol", symbol)
        .addPart(toBroker, "buying", buying)
        .addPart(toBroker, "price", signal.getDouble("price"))
        .addPart(toBroker, "ref", ref);
  }

  private void orderInSecret(Event signal) {
    Tag ref = context.createTag("order");
    Event order =
        order(signal, ref)
            .attachPrivilegeToPart("ref", ref, Privilege.ADD)
            .addPart(toBroker.plusSecrecy(ref), "name", name);
    if (full) {
      order.attachPrivilegeToPart("name", ref, Privilege.DELEGATE_ADD);
      context.changeInLabel(LabelChange.ADD_SECRECY, ref);
    }
    context.publish(order);
  }

  private void orderOpenly(Event signal) {
    context.publish(order(signal, name + "/" + orders++).addPart("name", name));
  }

  private void filled(Event trade) {
    if (trade.get(buying ? "buyRef" : "sellRef", Object.class) instanceof Tag ref) {
      context.changeInLabel(LabelChange.REMOVE_SECRECY, ref);
    }
  }
}
