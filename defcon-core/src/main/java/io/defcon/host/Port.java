package io.defcon.host;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Limit;
import io.defcon.Part;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import java.util.List;
import java.util.concurrent.Flow;

/** The host's way in and out, at one label. It holds every privilege. Thread-safe. */
public interface Port extends AutoCloseable {
  /** A new event without parts. */
  Event createEvent();

  /**
   * Sends an event, waiting while the runtime is full, or a receiver that this port feeds. On a
   * runtime thread it never waits. A full simulation runs its queue instead.
   *
   * @throws IllegalStateException if the port or runtime is closed, or the wait is interrupted; the
   *     event is then still unpublished
   */
  void publish(Event event);

  /** As {@link #publish}, but returns false in place of waiting. The event can be sent again. */
  boolean tryPublish(Event event);

  /**
   * Calls the handler for each matching event, one at a time and off the workers. The handlers of
   * two subscriptions may run at once.
   */
  Subscription subscribe(Filter filter, EventHandler handler);

  /** As {@link #subscribe(Filter, EventHandler)}, with options. */
  Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler);

  /**
   * Gives each subscriber the matching events as it asks for them, read-only and off the workers.
   * One that is cut off for {@link Limit#LAG_TIME} gets {@code onError}, and closing the port or
   * the runtime gives {@code onComplete}.
   */
  Flow.Publisher<Event> publisher(Filter filter);

  /** As {@link #publisher(Filter)}. It cannot be inline or conflate. */
  Flow.Publisher<Event> publisher(Filter filter, SubscriptionOptions options);

  /**
   * The parts that this port can see of an event that it created or received, in order. Receivers
   * that see the same parts of one event get the same objects.
   */
  List<Part> parts(Event event);

  /** Whether a filter matches what this port can see of an event that it created or received. */
  boolean matches(Event event, Filter filter);

  /** Why this port's subscriptions would get an event of any port's, published or not. */
  Explanation explain(Event event);

  /** The same for an event that a tap has seen, such as a unit's. */
  Explanation explain(Tap.Observation event);

  /** Cancels the port's subscriptions. What it has published is still delivered. */
  @Override
  void close();
}
