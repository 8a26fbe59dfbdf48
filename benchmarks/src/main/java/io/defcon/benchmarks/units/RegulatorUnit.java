package io.defcon.benchmarks.units;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.ManagedUnit;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import org.jspecify.annotations.Nullable;

/**
 * Audits the buyer of one trade in 100, has that trader warned, and republishes the trade as a
 * tick.
 */
public final class RegulatorUnit implements Unit {
  /** How many trades there are to an audit. */
  public static final int SAMPLE = 100;

  private long trades;

  /** Reads one name, at that order's label, and warns its owner. */
  public static final class Inspector implements ManagedUnit {
    private @Nullable UnitContext context;

    @Override
    public void start(UnitContext unitContext) {
      context = unitContext;
    }

    @Override
    public void onEvent(Event answer) {
      UnitContext own = requireNonNull(context);
      own.publish(own.createEvent().addPart("warning", answer.getString("identity")));
      own.stop();
    }
  }

  @Override
  public void start(UnitContext context) {
    UnitBehaviour behaviour = UnitBehaviour.of(context);
    Label toBroker = behaviour.secretTo(context, "broker");
    context.subscribeManaged(Filter.exists("identity"), UnitSpec.of(Inspector.class));
    behaviour.subscribe(
        context,
        Filter.eq("type", "trade"),
        trade -> {
          if (++trades % SAMPLE == 0) {
            context.publish(
                context
                    .createEvent()
                    .addPart(toBroker, "audit", trade.get("buyRef", Object.class)));
            // Under a symbol of its own, so that the signals stay those of the core workload.
            context.publish(
                context
                    .createEvent()
                    .addPart("type", "tick")
                    .addPart("symbol", "LOCAL")
                    .addPart("price", trade.getDouble("price")));
          }
        });
  }
}
