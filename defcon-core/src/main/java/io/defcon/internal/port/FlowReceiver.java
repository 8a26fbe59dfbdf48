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
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.queue.OffWorkerActivity;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A port's subscription for one {@link Flow.Subscriber}. Events wait here until they are asked for,
 * and all signals come from one drain at a time.
 */
final class FlowReceiver extends PortReceiver {
  private static final String CURE = "Request more, or subscribe with a mailbox that drops.";

  private final Throttle throttle;

  /**
   * Events that nobody has asked for are no work, so the runtime's activity does not count them.
   */
  private final Mailbox<Event> mailbox;

  private final Mailbox<Event>.Share share;

  // Guarded by the share.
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
      synchronized (share) {
        subscriber = null;
        mailbox.close();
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
    int capacity = capacity(options);
    this.throttle = tenant.newThrottle(capacity, why -> cutOff(Limit.LAG_TIME, why, CURE));
    this.mailbox = new Mailbox<>(capacity, throttle.backlog, new OffWorkerActivity(), () -> {});
    this.share = mailbox.newShare(options, endpoint.ports.dispatcher.clock().isVirtual());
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
    if (offer(share, throttle, endpoint, round.state(), viewer(), event)) {
      change(() -> {});
    } else {
      cutOff(
          Limit.MAILBOX, "It fell " + (throttle.backlog.events() + 1L) + " events behind.", CURE);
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
          mailbox.close();
        });
    cancel();
  }

  private void change(Runnable change) {
    synchronized (share) {
      change.run();
      if (draining || !isDue()) {
        return;
      }
      draining = true;
    }
    endpoint.ports.runCounted(tenant, this::drain);
  }

  private boolean isDue() {
    return subscriber != null && (error != null || (mailbox.isEmpty() ? complete : demand > 0));
  }

  private void drain() {
    for (Runnable next = nextSignal(); next != null; next = nextSignal()) {
      signal(next);
    }
  }

  private @Nullable Runnable nextSignal() {
    synchronized (share) {
      draining = isDue();
      Flow.Subscriber<? super Event> to = subscriber;
      RuntimeException cause = error;
      if (!draining || to == null) {
        return null;
      } else if (cause == null && !mailbox.isEmpty()) {
        Event event = requireNonNull(mailbox.poll());
        demand--;
        return () -> to.onNext(event);
      }
      subscriber = null;
      mailbox.close();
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
