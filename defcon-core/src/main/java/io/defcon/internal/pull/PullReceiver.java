package io.defcon.internal.pull;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Mailbox;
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
  protected void accept(DeliveryRound round) {
    if (unit.isDraining()) {
      return;
    }
    EventParts state = round.state();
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

  @Nullable Delivery open(EventParts state) {
    return wants(state)
        ? unit.accept(this, ownHandler, receive(state), CauseChain.after(Envelope.senderOf(state)))
        : null;
  }

  @Override
  protected void onCancel() {
    unit.mailbox.clear(lane);
  }

  @Override
  protected SenderRole owner() {
    return unit.role();
  }
}
