package io.defcon.internal.pull;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.internal.unit.InstanceContext;
import org.jspecify.annotations.Nullable;

/** The context of a pull unit, all of whose subscriptions go through its mailbox. */
final class PullInstanceContext extends InstanceContext implements PullContext {
  private final PullInstance puller;

  PullInstanceContext(PullInstance puller) {
    super(puller);
    this.puller = puller;
  }

  @Override
  public Subscription subscribe(Filter filter) {
    return subscribe(filter, SubscriptionOptions.defaults());
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options) {
    return queued(filter, options, null);
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler) {
    return queued(filter, options, requireNonNull(handler, "handler"));
  }

  @Override
  public Delivery getEvent() throws InterruptedException {
    return puller.getEvent();
  }

  private Subscription queued(
      Filter filter, SubscriptionOptions options, @Nullable EventHandler handler) {
    API.data(options).check(false, true, false);
    return open(new PullReceiver(puller, API.condition(filter), API.data(options), handler));
  }
}
