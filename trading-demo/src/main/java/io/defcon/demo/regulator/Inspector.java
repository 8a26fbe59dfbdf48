package io.defcon.demo.regulator;

import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.IDENTITY;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.TYPE;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.ManagedUnit;
import io.defcon.UnitContext;
import org.jspecify.annotations.Nullable;

/**
 * Step 8: learns who placed one order and warns them. The order's tag keeps it from telling anyone
 * else.
 */
public final class Inspector implements ManagedUnit {
  private @Nullable UnitContext unitContext;

  @Override
  public void start(UnitContext context) {
    unitContext = context;
  }

  @Override
  public void onEvent(Event answer) {
    UnitContext context = requireNonNull(unitContext);
    context.publish(
        context.createEvent().addPart(TYPE, WARNING).addPart(NAME, answer.getString(IDENTITY)));
    context.stop();
  }
}
