package probe;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Makes the command print each kind of value, message and audit entry. */
public class Probe implements Unit {
  @Override
  public void start(UnitContext context) {
    // The sandbox refuses this call, which gives check an error and explore a plan that fails.
    context.log(System.getProperty("java.version"));
    Tag tag = context.createTag("Made");
    context.changeOutLabel(LabelChange.ADD_INTEGRITY, tag);
    context.subscribe(
        Filter.exists("Ask"),
        asked -> {
          Event answer = context.createEvent().addPart("Tag", tag).addPart("Label", Label.PUBLIC);
          context.publish(answer.addPart("Twice", 1).addPart("Twice", 2).addPart("$Dollar", 1));
        });
    // This is too long for a line, so an output loses it.
    context.subscribe(
        Filter.exists("Lose"),
        asked -> context.publish(context.createEvent().addPart("Long", "x".repeat(1 << 20))));
  }
}
