package io.defcon.process.internal.child;

import io.defcon.Delivery;
import io.defcon.Filter;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.process.internal.wire.Call;
import java.util.List;

/** The context of a pull unit, whose mailbox is in the parent. */
final class RemotePullContext extends RemoteContext implements PullContext {
  RemotePullContext(Resident resident, Limits limits) {
    super(resident, limits);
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
    if (!resident.inRun) {
      return await(); // The parent refuses, and the limits do not start afresh.
    }
    resident.guest.check();
    resident.guest.pause();
    try {
      return await();
    } finally {
      published = 0;
      resident.guest.resume();
    }
  }

  private Delivery await() {
    return uplink.ask(
        Call.GET_EVENT,
        List.of(),
        results -> {
          resident.clocks.set(results);
          Subscription subscription = subscription(results.take(Long.class));
          return new Delivery(RemoteEvent.received(this, results), subscription);
        });
  }
}
