package io.defcon.internal.port;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Part;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Explanation;
import io.defcon.host.Port;
import io.defcon.host.Tap;
import io.defcon.internal.access.Internals;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Driver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Round;
import io.defcon.internal.explain.Explainer;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Viewpoint;
import io.defcon.internal.index.Reader;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** A {@link Port}. */
final class HostPort implements Port {
  private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

  private final Endpoint endpoint;
  private final Dispatcher dispatcher;
  private final Driver driver;
  private final Role role;
  private final Principal principal;

  private final Reader reader;
  private volatile boolean closed;

  /** When the host last heard that the runtime was full. A race only repeats the report. */
  private long toldFullAt = Long.MIN_VALUE;

  HostPort(Endpoint endpoint, Driver driver, String name, Label label) {
    this.endpoint = endpoint;
    this.dispatcher = endpoint.worker.dispatcher();
    this.driver = driver;
    this.role = new Role(name, null);
    this.principal =
        new Principal(Principal.Kind.PORT, new Labels(label, label), dispatcher.quota(), endpoint);

    this.reader = new Reader(label);
  }

  @Override
  public Event createEvent() {
    return Handle.draft(principal);
  }

  @Override
  public void publish(Event event) {
    Handle handle = Handle.ownedBy(principal, event);
    boolean inside = driver.isInside();
    while (!offer(handle, inside, inside)) {
      boolean woken =
          driver.await(() -> closed || dispatcher.isClosing() || !dispatcher.isFull(), FOR_EVER);
      if (!woken && Thread.currentThread().isInterrupted()) {
        throw new IllegalStateException(
            "Interrupted while the runtime was full. The event was not published.",
            new InterruptedException());
      }
    }
  }

  @Override
  public boolean tryPublish(Event event) {
    return offer(Handle.ownedBy(principal, event), driver.isInside(), false);
  }

  private boolean offer(Handle handle, boolean inside, boolean evenIfFull) {
    LabelledPart[] parts = handle.partsToPublish();
    checkOpen();
    return switch (dispatcher.admit(parts, role, inside, evenIfFull)) {
      case ACCEPTED -> {
        handle.published();
        yield true;
      }
      case FULL -> {
        tellFull();
        yield false;
      }
      case CLOSED ->
          throw new IllegalStateException("The runtime is closed. The event was not published.");
    };
  }

  private void tellFull() {
    long now = dispatcher.clock().nanos();
    if (toldFullAt == Long.MIN_VALUE || now - toldFullAt >= TimeUnit.SECONDS.toNanos(10)) {
      toldFullAt = now;
      endpoint.limitReached(Limit.SOFT_BACKLOG, "The runtime is full, and holds the port back.");
    }
  }

  @Override
  public Subscription subscribe(Filter filter, EventHandler handler) {
    return subscribe(filter, SubscriptionOptions.defaults(), handler);
  }

  @Override
  public synchronized Subscription subscribe(
      Filter filter, SubscriptionOptions options, EventHandler handler) {
    requireNonNull(handler, "handler");
    checkRunning();
    Viewpoint narrowed = principal.endorsedBy(Internals.data(options).endorsers);
    return new HostReceiver(endpoint, reader, filter, Internals.data(options)) {
      @Override
      protected void offer(Round round) {
        Label viewer = narrowed.label();
        if (round.isFor(condition, viewer)) {
          Handle handle = Handle.received(narrowed, round);
          hand(round.parts, part -> part.visibleAt(viewer), () -> call(handler, handle));
        }
      }

      @Override
      public Viewpoint viewpoint() {
        return narrowed;
      }
    }.open(endpoint.subscriptions);
  }

  @Override
  public Flow.Publisher<Event> publisher(Filter filter) {
    return publisher(filter, SubscriptionOptions.defaults());
  }

  @Override
  public Flow.Publisher<Event> publisher(Filter filter, SubscriptionOptions options) {
    Condition condition = Internals.condition(filter);
    OptionData<Tag, SubscriptionOptions.Overflow> data = Internals.data(options);
    FlowReceiver.check(data);
    return subscriber -> {
      FlowReceiver receiver =
          new FlowReceiver(endpoint, reader, principal, condition, data, subscriber);
      synchronized (this) {
        if (!closed && !dispatcher.isClosing()) {
          receiver.open(endpoint.subscriptions);
        } else {
          receiver.cancel();
        }
      }
      receiver.begin();
    };
  }

  @Override
  public List<Part> parts(Event event) {
    return Collections.unmodifiableList(Handle.ownedBy(principal, event).visibleParts());
  }

  @Override
  public boolean matches(Event event, Filter filter) {
    return Handle.ownedBy(principal, event).matches(Internals.condition(filter));
  }

  @Override
  public Explanation explain(Event event) {
    return explain(Explainer.of(event));
  }

  @Override
  public Explanation explain(Tap.Observation event) {
    return explain(Explainer.of(event));
  }

  private Explanation explain(Explainer explainer) {
    explainer.judge(role.name(), principal, endpoint.subscriptions.members());
    return explainer.result();
  }

  private void checkRunning() {
    checkOpen();
    if (dispatcher.isClosing()) {
      throw new IllegalStateException("The runtime is closed. Build another.");
    }
  }

  private void call(EventHandler handler, Handle event) throws Exception {
    try {
      handler.onEvent(event);
      int revision = event.release();
      if (revision > 0) {
        endpoint.worker.release(event.history(), revision, role, null);
      }
    } finally {
      event.abandon();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    endpoint.close();
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The port '" + role.name() + "' is closed. Open another.");
    }
  }

  @Override
  public String toString() {
    return "Port[" + role.name() + "]";
  }
}
