package io.defcon.internal.unit;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Throttle;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Round;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/**
 * A pull unit's subscription. It is judged twice, since the label can change while an event waits.
 */
final class PullReceiver extends Receiver {
  private final PullInstance unit;

  final @Nullable EventHandler ownHandler;
  private final @Nullable String conflatedBy;
  private final Mailbox<PullInstance.Letter>.Lane lane;

  PullReceiver(
      PullInstance unit,
      Condition condition,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      @Nullable EventHandler handler) {
    super(unit.tenant, unit, condition, options, null);
    this.unit = unit;

    this.ownHandler = handler;
    this.conflatedBy = options.conflatedBy;
    this.lane = unit.mailbox.newLane(options, unit.worker.dispatcher().clock().isVirtual());
  }

  @Override
  protected void accept(Round round) {
    if (unit.isDraining()) {
      return;
    }
    Parts state = round.state();
    Object key = conflationKey(conflatedBy, state, viewer());
    Backlog.Weight weight = Throttle.weigh(state, viewer());
    Mailbox.Outcome outcome =
        unit.mailbox.offer(lane, key, weight, new PullInstance.Post(this, state));
    if (outcome == Mailbox.Outcome.QUEUED) {
      unit.throttle.arrived(tenant, state, weight);
    } else if (outcome == Mailbox.Outcome.DROPPED) {
      unit.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
    } else if (outcome == Mailbox.Outcome.FULL) {
      unit.family.reports.lostByFailure(unit, 1);
      unit.failAsBehind(Limit.MAILBOX, "The unit's mailbox is full.");
    }
  }

  @Nullable Delivery open(Parts state) {
    return wants(state)
        ? unit.accept(this, ownHandler, receive(state), Cause.after(Envelope.senderOf(state)))
        : null;
  }

  @Override
  protected void onCancel() {
    unit.mailbox.clear(lane);
  }

  @Override
  protected Role owner() {
    return unit.role();
  }
}
