package io.defcon.internal.port;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.internal.access.Internals;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.index.Reader;
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/** A subscription whose handler is the host's. It runs behind a mailbox unless it is inline. */
abstract class HostReceiver extends Receiver {
  final Endpoint endpoint;
  private final @Nullable String conflatedBy;
  private final @Nullable Queued queued;

  private record Queued(Mailbox<Task> mailbox, Mailbox<Task>.Lane lane) {}

  /** Takes no reader for a tap, which sees all. */
  HostReceiver(
      Endpoint endpoint,
      @Nullable Reader reader,
      Filter filter,
      OptionData<Tag, SubscriptionOptions.Overflow> options) {
    super(endpoint.worker, reader, Internals.condition(filter), options, null);
    options.check(false, true, true);
    this.endpoint = endpoint;
    this.conflatedBy = options.conflatedBy;
    Dispatcher dispatcher = worker.dispatcher();
    if (options.inline || dispatcher.clock().isVirtual()) {
      queued = null;
    } else {
      int size =
          options.mailboxSize > 0 ? options.mailboxSize : dispatcher.quota().count(Limit.MAILBOX);
      Mailbox<Task> mailbox =
          new Mailbox<>(size, dispatcher.activity(), () -> endpoint.ports.runHandlers(this::drain));
      queued = new Queued(mailbox, mailbox.newLane(options));
    }
  }

  final boolean isInline() {
    return queued == null;
  }

  /** Runs or queues the call for an event that has matched. */
  final void hand(Parts state, Label viewer, Task call) {
    if (queued == null) {
      run(call);
      return;
    }
    Mailbox.Outcome outcome =
        queued.mailbox.offer(queued.lane, conflationKey(conflatedBy, state, viewer), call);
    if (outcome == Mailbox.Outcome.DROPPED) {
      endpoint.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
    } else if (outcome == Mailbox.Outcome.FULL) {
      int lost = queued.mailbox.size() + 1;
      cancel();
      queued.mailbox.close();
      endpoint.cancelledAsFull(
          this
              + " fell "
              + lost
              + " events behind and was cancelled. Make its handler quicker,"
              + " or subscribe with conflatedBy or another mailbox.");
    }
  }

  @Override
  public final int waiting() {
    return queued == null ? 0 : queued.mailbox.size();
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
      queued.mailbox.clear(queued.lane);
    }
  }
}
