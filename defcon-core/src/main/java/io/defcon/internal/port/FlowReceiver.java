package io.defcon.internal.port;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.queue.Backlog;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A port's subscription for one {@link Flow.Subscriber}. Events wait here until they are asked for,
 * and all signals come from one drain at a time.
 */
final class FlowReceiver extends PortReceiver {
  private static final String CURE = "Request more, or subscribe with a mailbox that drops.";

  private record Waiting(Event event, Backlog.Weight weight) {}

  private final Throttle throttle;

  private final int capacity;

  /** Null if its feeders wait. */
  private final SubscriptionOptions.@Nullable Overflow overflow;

  // Guarded by the queue.
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private Flow.@Nullable Subscriber<? super Event> subscriber;
  private @Nullable RuntimeException error;
  private long demand;
  private boolean complete;

  /** It begins as true, so that nothing is signalled before {@code onSubscribe} has returned. */
  private boolean draining = true;

  private final class Control implements Flow.Subscription {
    @Override
    public void request(long count) {
      if (count <= 0) {
        fail(
            new IllegalArgumentException(
                "A non-positive request breaks rule 3.9. Ask for at least 1, not " + count + "."));
      } else {
        change(() -> demand = demand + count < 0 ? Long.MAX_VALUE : demand + count);
      }
    }

    @Override
    public void cancel() {
      synchronized (queue) {
        subscriber = null;
        clear();
      }
      FlowReceiver.this.cancel();
    }
  }

  FlowReceiver(
      Endpoint endpoint,
      Condition filter,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      Flow.Subscriber<? super Event> subscriber) {
    super(endpoint, endpoint, filter, options);
    this.capacity = capacity(options);
    this.throttle = tenant.newThrottle(capacity, why -> cutOff(Limit.LAG_TIME, why, CURE));
    this.overflow =
        options.overflow == null && endpoint.ports.dispatcher.clock().isVirtual()
            ? SubscriptionOptions.Overflow.FAIL
            : options.overflow;
    this.subscriber = requireNonNull(subscriber, "subscriber");
  }

  static void check(OptionData<Tag, SubscriptionOptions.Overflow> options) {
    options.check(false, true, true);
    if (options.inline || options.conflatedBy != null) {
      throw new IllegalArgumentException(
          "A publisher cannot be inline or conflate. Leave that out, or use subscribe.");
    }
  }

  /** Calls {@code onSubscribe}, on the caller's thread. */
  void begin() {
    Flow.Subscriber<? super Event> first = requireNonNull(subscriber);
    signal(() -> first.onSubscribe(new Control()));
    change(() -> draining = false);
  }

  @Override
  protected void accept(DeliveryRound round) {
    ReceivedEvent event = receive(round.state());
    event.abandon();
    Waiting next = new Waiting(event, Throttle.weigh(round.state(), viewer()));
    if (overflow == SubscriptionOptions.Overflow.FAIL && throttle.backlog.events() >= capacity) {
      cutOff(Limit.MAILBOX, "It fell " + (capacity + 1L) + " events behind.", CURE);
    } else if (overflow == null || overflow == SubscriptionOptions.Overflow.FAIL) {
      change(() -> add(next));
      throttle.arrived(tenant, round.state(), next.weight);
    } else if (!isFull(next)) {
      change(() -> add(next));
    } else {
      endpoint.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
      if (overflow == SubscriptionOptions.Overflow.DROP_OLDEST) {
        change(
            () -> {
              while (isFull(next)) {
                take();
              }
              add(next);
            });
      }
    }
  }

  private boolean isFull(Waiting next) {
    return throttle.backlog.events() >= capacity || throttle.backlog.lacksRoomFor(next.weight);
  }

  private void add(Waiting next) {
    if (subscriber != null) {
      queue.add(next);
      throttle.backlog.add(next.weight);
    }
  }

  private Event take() {
    Waiting first = queue.remove();
    throttle.backlog.remove(first.weight);
    return first.event;
  }

  private void clear() {
    while (!queue.isEmpty()) {
      take();
    }
  }

  /** What has been accepted is still delivered, as it is asked for. */
  @Override
  protected void onCancel() {
    change(() -> complete = true);
  }

  @Override
  Backlog backlog() {
    return throttle.backlog;
  }

  @Override
  int abort(String reason) {
    int dropped = throttle.backlog.events();
    fail(new LimitExceededException(reason));
    return dropped;
  }

  private void fail(RuntimeException cause) {
    change(
        () -> {
          error = cause;
          clear();
        });
    cancel();
  }

  private void change(Runnable change) {
    synchronized (queue) {
      change.run();
      if (draining || !isDue()) {
        return;
      }
      draining = true;
    }
    endpoint.ports.runCounted(tenant, this::drain);
  }

  private boolean isDue() {
    return subscriber != null && (error != null || (queue.isEmpty() ? complete : demand > 0));
  }

  private void drain() {
    for (Runnable next = nextSignal(); next != null; next = nextSignal()) {
      signal(next);
    }
  }

  private @Nullable Runnable nextSignal() {
    synchronized (queue) {
      draining = isDue();
      Flow.Subscriber<? super Event> to = subscriber;
      RuntimeException cause = error;
      if (!draining || to == null) {
        return null;
      } else if (cause == null && !queue.isEmpty()) {
        Event event = take();
        demand--;
        return () -> to.onNext(event);
      }
      subscriber = null;
      clear();
      return cause == null ? to::onComplete : () -> to.onError(cause);
    }
  }

  /** A subscriber that throws has cancelled. */
  private void signal(Runnable call) {
    try {
      call.run();
    } catch (Throwable e) {
      int dropped = throttle.backlog.events();
      new Control().cancel();
      endpoint.threw(e);
      endpoint.lost(dropped, "Its subscriber threw, which cancels a Flow's subscription.");
    }
  }
}
