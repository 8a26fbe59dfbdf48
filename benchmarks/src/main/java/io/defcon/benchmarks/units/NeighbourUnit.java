package io.defcon.benchmarks.units;

import io.defcon.Filter;
import io.defcon.Task;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An honest tenant, or one of the bad ones of the neighbours benchmark, as its config says. */
public final class NeighbourUnit implements Unit {
  private static final Filter TICKS = Filter.eq("type", "tick");

  private final List<byte[]> kept = new ArrayList<>();

  /** Makes one. */
  public NeighbourUnit() {}

  /** A filter that takes long over a text, and matches none. */
  public static Filter costlyFilter(int number) {
    StringJoiner terms = new StringJoiner(" OR ");
    for (int i = 0; i < 250; i++) {
      terms.add("text LIKE '%w" + number + "x" + i + "%'");
    }
    return Filter.parse(terms.toString());
  }

  @Override
  public void start(UnitContext context) {
    long millis = context.config("millis", Long.class);
    switch (context.config("kind", String.class)) {
      case "honest" ->
          context.subscribe(
              TICKS,
              tick -> context.publish(context.createEvent().addPart("answer", tick.getLong("n"))));
      case "handler" -> context.subscribe(TICKS, tick -> burn(millis));
      case "busy" -> context.subscribe(Filter.eq("type", "own"), event -> burn(millis));
      case "timer" ->
          context.subscribe(Filter.eq("n", 0), tick -> repeat(context, () -> burn(millis)));
      case "loop" ->
          context.subscribe(
              Filter.eq("n", 0).or(Filter.exists("again")),
              event -> {
                burn(millis);
                context.publish(context.createEvent().addPart("again", true));
              });
      case "filters" -> {
        for (int i = 0; i < 200; i++) {
          context.subscribe(costlyFilter(i), event -> {});
        }
      }
      case "leak" -> context.subscribe(TICKS, tick -> kept.add(new byte[1 << 20]));
      case "flood" ->
          context.subscribe(
              Filter.eq("n", 0), tick -> repeat(context, () -> emit(context, 100, 50_000)));
      case "burst" -> context.subscribe(TICKS, tick -> emit(context, 100_000, 0));
      case "bulky" -> context.subscribe(TICKS, tick -> emit(context, 1, 100_000));
      default -> {}
    }
  }

  private static void repeat(UnitContext context, Task task) {
    context.schedule(
        Duration.ZERO,
        () -> {
          task.run();
          repeat(context, task);
        });
  }

  private static void emit(UnitContext context, int events, int characters) {
    for (int i = 0; i < events; i++) {
      context.publish(context.createEvent().addPart("blob", "x".repeat(characters)));
    }
  }

  private static void burn(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() - end < 0) {
      // Only the time matters.
    }
  }
}
