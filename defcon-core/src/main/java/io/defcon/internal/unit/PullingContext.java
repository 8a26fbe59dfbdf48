package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.internal.access.Internals;
import org.jspecify.annotations.Nullable;

/** The context of a pull unit, all of whose subscriptions go through its mailbox. */
final class PullingContext extends Context implements PullContext {
  private final PullInstance puller;

  PullingContext(PullInstance puller) {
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
    Internals.data(options).check(false, true, false);
    return open(
        new PullReceiver(puller, Internals.condition(filter), Internals.data(options), handler));
  }
}
