package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;

/** Does some arithmetic on each event of its group, and passes it on to the group's next unit. */
public final class RelayUnit implements Unit {
  /** Steps that depend on each other, so that their time is in proportion to their number. */
  public static long work(long seed, int steps) {
    long value = seed;
    for (int i = 0; i < steps; i++) {
      value = value * 6_364_136_223_846_793_005L + (value >>> 33);
    }
    return value;
  }

  @Override
  public void start(UnitContext context) {
    int steps = context.config("steps", Integer.class);
    String group = context.config("group", String.class);
    int place = context.config("place", Integer.class);
    int size = context.config("size", Integer.class);
    if (place + 1 < size) {
      context.instantiateUnit(
          UnitSpec.of(RelayUnit.class)
              .config("steps", steps)
              .config("group", group)
              .config("place", place + 1)
              .config("size", size));
    }
    String next = group + "-" + (place + 1) % size;
    context.subscribe(
        Filter.eq("to", group + "-" + place),
        event -> {
          long left = event.getLong("left");
          context.publish(
              context
                  .createEvent()
                  .addPart("to", left == 1 ? "host" : next)
                  .addPart("left", left - 1)
                  .addPart("value", work(event.getLong("value"), steps)));
        });
  }
}
