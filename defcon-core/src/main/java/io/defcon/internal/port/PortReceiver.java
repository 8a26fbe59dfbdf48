package io.defcon.internal.port;

import io.defcon.Limit;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.queue.Backlog;
import org.jspecify.annotations.Nullable;

/** A subscription of a port's or a tap's. */
abstract class PortReceiver extends Receiver {
  final Endpoint endpoint;

  /** Takes no reader for a tap, which sees all. */
  PortReceiver(
      Endpoint endpoint,
      @Nullable IndexedReader reader,
      Condition filter,
      OptionData<Tag, ?> options) {
    super(endpoint.group.tenant, reader, filter, options, null);
    this.endpoint = endpoint;
  }

  /** What waits for its handler, unless that runs on the worker. */
  abstract @Nullable Backlog backlog();

  /** Cancels it and drops what waits. Says how many events that was. */
  abstract int abort(String reason);

  /** Ends it, for a reason that the host has been told. Takes how many events it has refused. */
  final void end(String reason, int refused) {
    endpoint.lost((long) abort(reason) + refused, this + " was cancelled.");
  }

  /** How many events may wait for it. */
  final int capacity(OptionData<Tag, ?> options) {
    return options.mailboxSize > 0 ? options.mailboxSize : tenant.quota.count(Limit.MAILBOX);
  }

  /** Ends it for being behind, and tells the host. */
  final void cutOff(Limit limit, String why, String cure) {
    String message = why + " " + this + " was cancelled. " + cure;
    end(message, limit == Limit.MAILBOX ? 1 : 0);
    endpoint.cutOff(limit, message);
  }
}
