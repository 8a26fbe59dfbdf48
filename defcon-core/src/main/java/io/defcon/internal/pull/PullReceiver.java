package io.defcon.internal.pull;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.queue.Mailbox;
import org.jspecify.annotations.Nullable;

/**
 * A pull unit's subscription. It is judged twice, since the label can change while an event waits.
 */
final class PullReceiver extends Receiver {
  private final PullInstance unit;

  final @Nullable EventHandler ownHandler;
  private final Mailbox<PullInstance.MailboxItem>.Share share;

  PullReceiver(
      PullInstance unit,
      Condition condition,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      @Nullable EventHandler handler) {
    super(unit.tenant, unit, condition, options, null);
    this.unit = unit;

    this.ownHandler = handler;

    this.share = unit.mailbox.newShare(options, unit.worker.dispatcher().clock().isVirtual());
  }

  @Override
  protected void accept(DeliveryRound round) {
    EventParts state = round.state();
    if (!unit.isDraining()
        && !offer(
            share,
            unit.throttle,
            unit,
            state,
            viewer(),
            new PullInstance.QueuedEvent(this, state))) {
      unit.lostByFailure(1);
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
    unit.mailbox.clear(share);
  }
}
