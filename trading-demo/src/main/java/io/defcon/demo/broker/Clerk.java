package io.defcon.demo.broker;

import static io.defcon.Privilege.ADD;
import static io.defcon.demo.shared.EventTypes.AUDIT;
import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.PartNames.IDENTITY;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.TYPE;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Steps 6 and 7: keeps the name on one order. It is contaminated with that order's tag, so what it
 * says reaches the order's owner, and the regulator if it passes on the privilege, and never the
 * broker.
 */
public final class Clerk implements ManagedUnit {
  private @Nullable UnitContext unitContext;
  private boolean engaged;

  @Override
  public void start(UnitContext context) {
    unitContext = context;
  }

  @Override
  public void onEvent(Event event) {
    if (engaged) {
      return; // Someone has sent another order under this tag.
    }
    UnitContext context = requireNonNull(unitContext);
    Tag ref = OrderParser.ref(event);
    if (ref != null
        && context.outputLabel().secrecy().equals(Set.of(ref))
        && OrderParser.endorsed(event, NAME, ref) instanceof String name) {
      engaged = true;
      // The broker refuses an order that has no side, so that one needs only to be seen out.
      serve(
          context,
          ref,
          OrderParser.endorsed(event, SIDE, ref) == Side.BUY ? Side.BUY : Side.SELL,
          name);
    } else {
      context.stop();
    }
  }

  private static void serve(UnitContext context, Tag ref, Side side, String name) {
    Platform platform = context.config(PLATFORM, Platform.class);
    SubscriptionOptions original = SubscriptionOptions.defaults().asPublished();
    SubscriptionOptions fromBroker = original.endorsedBy(platform.broker());
    Filter thisOrder = Filter.eq(REF, ref);

    context.subscribe(
        Filter.eq(side.refPart(), ref), fromBroker, trade -> trade.addPart(side.namePart(), name));
    context.subscribe(
        thisOrder.and(Filter.eq(TYPE, AUDIT)),
        original.endorsedBy(platform.regulator()),
        audit ->
            context.publish(
                context
                    .createEvent()
                    .addSecretPart(IDENTITY, name, platform.regulator())
                    .attachPrivilegeToPart(IDENTITY, ref, ADD)));
    context.subscribe(
        thisOrder.and(Filter.eq(TYPE, CLOSED)),
        fromBroker,
        closed ->
            context.schedule(
                platform.auditWindow(),
                () -> {
                  context.publish(context.createEvent().addPart(TYPE, EXPIRED).addPart(REF, ref));
                  context.stop();
                }));
  }
}
