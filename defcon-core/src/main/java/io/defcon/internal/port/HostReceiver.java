package io.defcon.internal.port;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Mailbox;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A subscription whose handler is the host's. It runs behind a mailbox unless it is inline. */
abstract class HostReceiver extends PortReceiver {
  private static final String CURE =
      "Make its handler quicker, or subscribe with conflatedBy or a mailbox that drops.";

  private final @Nullable Queued queued;

  private record Queued(Mailbox<Task> mailbox, Mailbox<Task>.Share share, Throttle throttle) {}

  /** Takes no reader for a tap, which sees all. */
  HostReceiver(
      Endpoint endpoint,
      @Nullable IndexedReader reader,
      Filter filter,
      OptionData<Tag, SubscriptionOptions.Overflow> options) {
    super(endpoint, reader, API.condition(filter), options);
    options.check(false, true, true);

    Dispatcher dispatcher = endpoint.ports.dispatcher;
    if (options.inline || dispatcher.clock().isVirtual()) {
      queued = null;
    } else {
      int size = capacity(options);
      // A tap is never cut off, since an audit must be whole.
      Throttle throttle =
          tenant.newThrottle(
              size, reader == null ? null : why -> cutOff(Limit.LAG_TIME, why, CURE));
      Mailbox<Task> mailbox =
          new Mailbox<>(
              size,
              throttle.backlog,
              dispatcher.activity(),
              () -> endpoint.ports.runHandlers(tenant, this::drain));
      queued = new Queued(mailbox, mailbox.newShare(options, false), throttle);
    }
  }

  final boolean isInline() {
    return queued == null;
  }

  /** Runs or queues the call for an event that has matched. */
  final void hand(EventParts state, Label viewer, Task call) {
    if (queued == null) {
      run(call);
    } else if (!offer(queued.share, queued.throttle, endpoint, state, viewer, call)) {
      cutOff(
          Limit.MAILBOX,
          "It fell " + (queued.mailbox.backlog.events() + 1L) + " events behind.",
          CURE);
    }
  }

  @Override
  final @Nullable Backlog backlog() {
    return queued == null ? null : queued.mailbox.backlog;
  }

  @Override
  final int abort(String reason) {
    AtomicInteger dropped = new AtomicInteger();
    if (queued != null) {
      queued.mailbox.closeInto(call -> dropped.incrementAndGet());
    }
    cancel();
    return dropped.get();
  }

  private void drain() {
    Mailbox<Task> mailbox = requireNonNull(queued).mailbox;
    for (Task call = mailbox.poll(); call != null; call = mailbox.poll()) {
      run(call);
    }
  }

  private void run(Task call) {
    try {
      if (!isCancelled()) {
        call.run();
      }
    } catch (Throwable e) {
      endpoint.threw(e);
    }
  }

  @Override
  protected void onCancel() {
    if (queued != null) {
      queued.mailbox.clear(queued.share);
    }
  }
}
