package io.defcon.internal.port;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Limit;
import io.defcon.Part;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Explanation;
import io.defcon.host.Port;
import io.defcon.host.Tap;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.explain.Explainer;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.Envelope;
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

  private volatile boolean closed;

  /** When the host last heard that the runtime was full. A race only repeats the report. */
  private long toldFullAt = Long.MIN_VALUE;

  HostPort(Endpoint endpoint, Driver driver) {
    this.endpoint = endpoint;
    this.dispatcher = endpoint.ports.dispatcher;
    this.driver = driver;
  }

  @Override
  public Event createEvent() {
    return Envelope.draft(endpoint);
  }

  @Override
  public void publish(Event event) {
    Envelope draft = (Envelope) Draft.of(endpoint, event);
    boolean inside = driver.isInside();
    while (!offer(draft, inside, inside)) {
      boolean woken =
          driver.await(
              () -> closed || dispatcher.isClosing() || !dispatcher.mustWait(group().tenant),
              FOR_EVER);
      if (!woken && Thread.currentThread().isInterrupted()) {
        throw new IllegalStateException(
            "Interrupted while the runtime was full. The event was not published.",
            new InterruptedException());
      }
    }
  }

  @Override
  public boolean tryPublish(Event event) {
    return offer((Envelope) Draft.of(endpoint, event), driver.isInside(), false);
  }

  void force(Event event) {
    offer((Envelope) Draft.of(endpoint, event), false, true);
  }

  private boolean offer(Envelope draft, boolean inside, boolean evenIfFull) {
    draft.seal();
    checkOpen();
    return switch (dispatcher.admit(draft, inside, evenIfFull)) {
      case ACCEPTED -> true;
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
      endpoint.limitReached(
          Limit.SOFT_BACKLOG, "The runtime or a receiver is full, and holds the port back.");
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
    return new HostReceiver(endpoint, endpoint, filter, API.data(options)) {
      @Override
      protected void accept(DeliveryRound round) {
        ReceivedEvent event = receive(round.state());
        if (isInline()) {
          endpoint.deliver(handler, event);
        } else {
          hand(round.state(), viewer(), () -> endpoint.deliver(handler, event));
        }
      }
    }.open(endpoint.subscriptions);
  }

  @Override
  public Flow.Publisher<Event> publisher(Filter filter) {
    return publisher(filter, SubscriptionOptions.defaults());
  }

  @Override
  public Flow.Publisher<Event> publisher(Filter filter, SubscriptionOptions options) {
    Condition condition = API.condition(filter);
    OptionData<Tag, SubscriptionOptions.Overflow> data = API.data(options);
    FlowReceiver.check(data);
    return subscriber -> {
      FlowReceiver receiver = new FlowReceiver(endpoint, condition, data, subscriber);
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
    return Collections.unmodifiableList(Handle.ownedBy(endpoint, event).visibleParts());
  }

  @Override
  public boolean matches(Event event, Filter filter) {
    return Handle.ownedBy(endpoint, event).view().matches(API.condition(filter));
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
    explainer.judge(endpoint.role().name(), endpoint, endpoint.subscriptions.members());
    return explainer.result();
  }

  PortGroup group() {
    return endpoint.group;
  }

  private void checkRunning() {
    checkOpen();
    if (dispatcher.isClosing()) {
      throw new IllegalStateException("The runtime is closed. Build another.");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    endpoint.close();
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "The port '" + endpoint.role().name() + "' is closed. Open another.");
    }
  }

  @Override
  public String toString() {
    return "Port[" + endpoint.role().name() + "]";
  }
}
