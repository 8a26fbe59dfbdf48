package io.defcon;

/** The context of a {@link PullUnit}. */
public interface PullContext extends UnitContext {
  /** Subscribes without a handler: {@link #getEvent} returns the matches. */
  Subscription subscribe(Filter filter);

  /** As {@link #subscribe(Filter)}, with options. */
  Subscription subscribe(Filter filter, SubscriptionOptions options);

  /**
   * Releases the event that it last returned and waits for the next. The unit's handlers and timers
   * run inside this call.
   *
   * @throws InterruptedException when the unit is being stopped; let it leave {@code run}
   * @throws IllegalStateException in {@code start}, {@code onStop}, a handler or a timer
   */
  Delivery getEvent() throws InterruptedException;
}
