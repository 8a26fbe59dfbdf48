package io.defcon.internal.port;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.flow.Received;
import io.defcon.internal.flow.Round;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A port's subscription for one {@link Flow.Subscriber}. Events wait here until they are asked for,
 * and all signals come from one drain at a time.
 */
final class FlowReceiver extends Receiver {
  private final Endpoint endpoint;

  private final int capacity;
  private final SubscriptionOptions.Overflow overflow;

  // Guarded by the queue.
  private final Queue<Event> queue = new ArrayDeque<>();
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
        queue.clear();
      }
      FlowReceiver.this.cancel();
    }
  }

  FlowReceiver(
      Endpoint endpoint,
      Condition filter,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      Flow.Subscriber<? super Event> subscriber) {
    super(endpoint.worker, endpoint, filter, options, null);
    this.endpoint = endpoint;

    this.capacity =
        options.mailboxSize > 0
            ? options.mailboxSize
            : worker.dispatcher().quota().count(Limit.MAILBOX);
    this.overflow = requireNonNullElse(options.overflow, SubscriptionOptions.Overflow.FAIL);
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
  protected void accept(Round round) {
    Received event = receive(round.state());
    event.abandon();
    if (waiting() < capacity) {
      change(() -> queue.add(event));
    } else if (overflow == SubscriptionOptions.Overflow.FAIL) {
      String message =
          this
              + " fell "
              + (capacity + 1L)
              + " events behind and was cancelled. Request more, or subscribe with another mailbox.";
      endpoint.cancelledAsFull(message);
      fail(new LimitExceededException(message));
    } else {
      endpoint.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
      if (overflow == SubscriptionOptions.Overflow.DROP_OLDEST) {
        change(
            () -> {
              queue.poll();
              queue.add(event);
            });
      }
    }
  }

  /** What has been accepted is still delivered, as it is asked for. */
  @Override
  protected void onCancel() {
    change(() -> complete = true);
  }

  @Override
  public int waiting() {
    synchronized (queue) {
      return queue.size();
    }
  }

  private void fail(RuntimeException cause) {
    change(() -> error = cause);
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
    endpoint.ports.runCounted(this::drain);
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
        Event event = queue.remove();
        demand--;
        return () -> to.onNext(event);
      }
      subscriber = null;
      queue.clear();
      return cause == null ? to::onComplete : () -> to.onError(cause);
    }
  }

  /** A subscriber that throws has cancelled. */
  private void signal(Runnable call) {
    try {
      call.run();
    } catch (Throwable e) {
      new Control().cancel();
      endpoint.threw(e);
    }
  }
}
