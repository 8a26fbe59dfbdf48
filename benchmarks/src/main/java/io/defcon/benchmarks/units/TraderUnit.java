package io.defcon.benchmarks.units;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.Privilege.ADD;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;

/**
 * Answers each signal with an order that has a fresh tag, a hidden name and a carried privilege.
 */
public final class TraderUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    String name = context.config("name", String.class);
    String symbol = context.config("first", String.class);
    Boolean buying = context.config("buying", Boolean.class);
    Label toBroker = Label.secret(context.config("broker", Tag.class));
    Tag own = context.createTag(name);
    context.instantiateUnit(
        UnitSpec.of(MonitorUnit.class)
            .input(Label.secret(own).plusIntegrity(context.config("exchange", Tag.class)))
            .config("first", symbol)
            .config("second", context.config("second", String.class)));
    context.changeInLabel(ADD_SECRECY, own);
    context.subscribe(
        Filter.eq("type", "signal"),
        signal -> {
          Tag ref = context.createTag("order");
          context.publish(
              context
                  .createEvent()
                  .addPart(toBroker, "type", "order")
                  .addPart(toBroker, "symbol", symbol)
                  .addPart(toBroker, "buying", buying)
                  .addPart(toBroker, "price", signal.getDouble("price"))
                  .addPart(toBroker, "ref", ref)
                  .attachPrivilegeToPart("ref", ref, ADD)
                  .addPart(toBroker.plusSecrecy(ref), "name", name));
        });
  }
}
