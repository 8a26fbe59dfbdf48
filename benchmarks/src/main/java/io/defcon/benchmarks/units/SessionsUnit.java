package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import org.jspecify.annotations.Nullable;

/** Publishes a batch of events, each of which gets a fresh instance. */
public final class SessionsUnit implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribeManaged(
        Filter.exists("session"),
        SubscriptionOptions.defaults().freshInstances(),
        UnitSpec.of(Session.class));
    context.subscribe(
        Filter.exists("sessions"),
        batch -> {
          for (long left = batch.getLong("sessions"); left > 0; left--) {
            context.publish(context.createEvent().addPart("session", left));
          }
        });
  }

  /** The last of a batch tells the host, if its statics were new. */
  public static final class Session implements ManagedUnit {
    private static int served;
    private @Nullable UnitContext unitContext;

    @Override
    public void start(UnitContext context) {
      unitContext = context;
    }

    @Override
    public void onEvent(Event event) {
      if (++served == 1 && event.getLong("session") == 1 && unitContext != null) {
        unitContext.publish(unitContext.createEvent().addPart("to", "host"));
      }
    }
  }
}
