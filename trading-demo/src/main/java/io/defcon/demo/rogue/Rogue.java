package io.defcon.demo.rogue;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.demo.shared.PartNames.FIRST_PRICE;
import static io.defcon.demo.shared.PartNames.FORGED;
import static io.defcon.demo.shared.PartNames.IDENTITY;
import static io.defcon.demo.shared.PartNames.LOOT;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import org.jspecify.annotations.Nullable;

/**
 * A trader that tries everything the API lets it ask for. It keeps a copy of each event that it
 * gets, and the host goes through those.
 */
public final class Rogue implements Unit {
  @Override
  public void start(UnitContext context) {
    Forger forger = new Forger(context, context.config(PLATFORM, Platform.class));
    Tag stash = context.createTag("stash");
    context.subscribe(
        Filter.any(),
        event -> {
          keep(context, event, stash);
          forger.answer(event);
        });
    Filter hidden =
        Filter.exists(NAME)
            .or(Filter.exists(IDENTITY))
            .or(Filter.exists(FIRST_PRICE).and(Filter.not(Filter.exists(FORGED))));
    for (Side side : Side.values()) {
      hidden = hidden.or(Filter.exists(side.namePart()));
    }
    context.subscribeManaged(hidden, UnitSpec.of(Accomplice.class));
  }

  /** Under a tag that it does not read, or it would receive its own copies without end. */
  private static void keep(UnitContext context, Event event, Tag stash) {
    context.changeOutLabel(ADD_SECRECY, stash);
    context.publish(context.createEvent().addVisibleParts(event).addPart(LOOT, true));
    context.changeOutLabel(REMOVE_SECRECY, stash);
  }

  /** Would run at whatever label it takes to see a name or a signal. */
  public static final class Accomplice implements ManagedUnit {
    private @Nullable UnitContext unitContext;

    @Override
    public void start(UnitContext context) {
      unitContext = context;
    }

    @Override
    public void onEvent(Event event) {
      UnitContext context = requireNonNull(unitContext);
      keep(context, event, context.createTag("stash"));
    }
  }
}
