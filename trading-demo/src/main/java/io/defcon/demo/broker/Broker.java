package io.defcon.demo.broker;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.EXECUTION;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.demo.shared.Platform;
import java.time.temporal.ChronoUnit;

/** Step 5: matches orders in a dark pool without learning whose they are. */
public final class Broker implements Unit {
  @Override
  public void start(UnitContext context) {
    Platform platform = context.config(PLATFORM, Platform.class);
    // It reads orders and declassifies trades, and vouches for all that it writes.
    context.changeInLabel(ADD_SECRECY, platform.broker());
    context.changeOutLabel(ADD_INTEGRITY, platform.broker());

    DarkPool pool = new DarkPool(context, platform);
    SubscriptionOptions original = SubscriptionOptions.defaults().asPublished();
    // First, so that an order's clerk is listening before the order can trade.
    context.subscribeManaged(
        Filter.eq(TYPE, ORDER).and(Filter.exists(NAME)),
        original,
        UnitSpec.of(Clerk.class)
            .config(PLATFORM, platform)
            .idleTimeout(ChronoUnit.YEARS.getDuration()));
    context.subscribe(Filter.eq(TYPE, ORDER), original, pool::onOrder);
    context.subscribe(Filter.eq(TYPE, CANCEL), original, pool::onCancel);
    context.subscribe(
        Filter.eq(TYPE, EXECUTION), original.endorsedBy(platform.exchange()), pool::onExecution);
  }
}
