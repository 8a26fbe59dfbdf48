package io.defcon.internal.unit;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Round;
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/**
 * A pull unit's subscription. It is judged twice, since the label can change while an event waits.
 */
final class PullReceiver extends Receiver {
  private final PullInstance unit;

  private final @Nullable EventHandler handler;
  private final @Nullable String conflatedBy;
  private final Mailbox<PullInstance.Letter>.Lane lane;

  PullReceiver(
      PullInstance unit,
      Condition condition,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      @Nullable EventHandler handler) {
    super(unit.worker, unit, condition, options, null);
    this.unit = unit;

    this.handler = handler;
    this.conflatedBy = options.conflatedBy;
    this.lane = unit.mailbox.newLane(options);
  }

  @Override
  protected void accept(Round round) {
    if (unit.draining) {
      return;
    }
    Parts state = round.state();
    Object key = conflationKey(conflatedBy, state, viewer());
    Mailbox.Outcome outcome = unit.mailbox.offer(lane, key, () -> open(state));
    if (outcome == Mailbox.Outcome.DROPPED) {
      unit.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
    } else if (outcome == Mailbox.Outcome.FULL) {
      String message =
          "The unit's mailbox is full. Call getEvent more often, or subscribe with conflatedBy or"
              + " a mailbox that drops.";
      unit.limitReached(Limit.MAILBOX, message);
      unit.fail(new LimitExceededException(message));
    }
  }

  private @Nullable Delivery open(Parts state) {
    return wants(state)
        ? unit.accept(this, handler, receive(state), Cause.after(Envelope.senderOf(state)))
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
