package io.defcon.demo.monitor;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.FIRST_PRICE;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.OWNER;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.SECOND_PRICE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;
import static io.defcon.demo.shared.PartNames.WATCH;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.demo.shared.PairWatch;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Steps 2 and 3: watches one pair for one trader. The platform offers it, but each runs at its
 * trader's secrecy, so the platform's code cannot pass on what a trader watches.
 */
public final class PairMonitor implements Unit {
  @Override
  public void start(UnitContext context) {
    PairWatch watch = context.config(WATCH, PairWatch.class);
    // Anything public reaches the trader too, so its signals must be endorsed.
    context.changeOutLabel(ADD_INTEGRITY, context.config(OWNER, Tag.class));
    Pair pair = new Pair(context, new SpreadModel(watch.window(), watch.entry(), watch.exit()));
    Filter ticks = Filter.eq(TYPE, TICK);
    context.subscribe(
        ticks.and(Filter.eq(SYMBOL, watch.first())), tick -> pair.onTick(pair.first, tick));
    context.subscribe(
        ticks.and(Filter.eq(SYMBOL, watch.second())), tick -> pair.onTick(pair.second, tick));
  }

  private static final class Leg {
    @Nullable BigDecimal price;
    double log;
  }

  private static final class Pair {
    final Leg first = new Leg();
    final Leg second = new Leg();
    private final UnitContext context;
    private final SpreadModel model;

    Pair(UnitContext context, SpreadModel model) {
      this.context = context;
      this.model = model;
    }

    void onTick(Leg leg, Event tick) {
      BigDecimal price = tick.get(PRICE, BigDecimal.class);
      if (leg.price == null || price.compareTo(leg.price) != 0) {
        leg.price = price;
        // StrictMath, so that a replay gives the same signals on every JVM.
        leg.log = StrictMath.log(price.doubleValue());
      }
      if (first.price != null && second.price != null && model.add(first.log - second.log)) {
        context.publish(
            context
                .createEvent()
                .addPart(TYPE, SIGNAL)
                .addPart(DIRECTION, model.direction())
                .addPart(FIRST_PRICE, first.price)
                .addPart(SECOND_PRICE, second.price)
                .addPart(NUMBER, tick.getLong(NUMBER)));
      }
    }
  }
}
