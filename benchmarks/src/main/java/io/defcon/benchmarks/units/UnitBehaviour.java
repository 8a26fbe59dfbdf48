package io.defcon.benchmarks.units;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How one of the workload's units is to behave, from its config.
 *
 * @param labelled whether events carry labels
 * @param cloning whether it deep-copies each event that it gets
 * @param full whether the paper's steps 5 to 9 are run too
 */
record UnitBehaviour(boolean labelled, boolean cloning, boolean full) {
  static UnitBehaviour of(UnitContext context) {
    return new UnitBehaviour(
        context.config("labelled", Boolean.class),
        context.config("cloning", Boolean.class),
        context.config("full", Boolean.class));
  }

  UnitSpec spec(Class<? extends Unit> type) {
    return UnitSpec.of(type)
        .config("labelled", labelled)
        .config("cloning", cloning)
        .config("full", full);
  }

  /** Secret to a tag of the config, or public if there are no labels. */
  Label secretTo(UnitContext context, String tag) {
    return labelled ? Label.secret(context.config(tag, Tag.class)) : Label.PUBLIC;
  }

  void subscribe(UnitContext context, Filter filter, EventHandler handler) {
    context.subscribe(filter, cloning ? new Cloning(handler) : handler);
  }

  /** It keeps the last copy, so that the JIT cannot leave the copying out. */
  private static final class Cloning implements EventHandler {
    private final EventHandler handler;
    private final List<Object> copy = new ArrayList<>();

    Cloning(EventHandler handler) {
      this.handler = handler;
    }

    @Override
    public void onEvent(Event event) throws Exception {
      copy.clear();
      for (String name : event.partNames()) {
        for (Part part : event.readPart(name)) {
          copy.add(
              Map.entry(
                  name,
                  part.data() instanceof String text
                      ? String.valueOf(text.toCharArray())
                      : part.data()));
        }
      }
      handler.onEvent(event);
    }
  }
}
