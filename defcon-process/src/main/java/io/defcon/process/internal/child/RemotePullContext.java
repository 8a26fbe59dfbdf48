package io.defcon.process.internal.child;

import io.defcon.Delivery;
import io.defcon.Filter;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.process.internal.wire.UnitCall;
import java.util.List;

/** The context of a pull unit, whose mailbox is in the parent. */
final class RemotePullContext extends RemoteContext implements PullContext {
  RemotePullContext(ChildUnit unit, Limits limits) {
    super(unit, limits);
  }

  @Override
  public Subscription subscribe(Filter filter) {
    return subscribe(filter, SubscriptionOptions.defaults());
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options) {
    return open(filter, options, null, null);
  }

  @Override
  public Delivery getEvent() {
    if (!unit.inRun) {
      return await(); // The parent refuses, and the limits do not start afresh.
    }
    unit.guest.check();
    unit.guest.pause();
    try {
      return await();
    } finally {
      published = 0;
      unit.guest.resume();
    }
  }

  private Delivery await() {
    return calls.ask(
        UnitCall.GET_EVENT,
        List.of(),
        results -> {
          unit.setClocks(results);
          Subscription subscription = subscription(results.take(Long.class));
          return new Delivery(RemoteEvent.received(this, results), subscription);
        });
  }
}
