package io.defcon.internal.unit;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Round;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.Viewpoint;
import io.defcon.internal.ring.Mailbox;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.spec.OptionData;
import org.jspecify.annotations.Nullable;

/**
 * A pull unit's subscription. It is judged twice, since the label can change while an event waits.
 */
final class PullReceiver extends Receiver {
  private final PullCell cell;
  private final Viewpoint viewpoint;
  private final @Nullable EventHandler handler;
  private final @Nullable String conflatedBy;
  private final Mailbox<PullCell.Letter>.Lane lane;

  PullReceiver(
      PullCell cell,
      Condition condition,
      OptionData<Tag, SubscriptionOptions.Overflow> options,
      @Nullable EventHandler handler) {
    super(cell.worker, cell.reader, condition, options.asPublished);
    this.cell = cell;
    this.viewpoint = cell.principal.endorsedBy(options.endorsers);
    this.handler = handler;
    this.conflatedBy = options.conflatedBy;
    this.lane = cell.mailbox.newLane(options);
  }

  @Override
  protected void offer(Round round) {
    Envelope event = round.envelope();
    int revision = round.revision;
    Label viewer = viewpoint.label();
    if (cell.draining || !event.firstMatchesAt(revision, condition, viewer)) {
      return;
    }
    Object key = conflationKey(conflatedBy, event.state(revision), part -> part.visibleAt(viewer));
    Mailbox.Outcome outcome = cell.mailbox.offer(lane, key, () -> open(event, revision));
    if (outcome == Mailbox.Outcome.DROPPED) {
      cell.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
    } else if (outcome == Mailbox.Outcome.FULL) {
      String message =
          "The unit's mailbox is full. Call getEvent more often, or subscribe with conflatedBy or"
              + " a mailbox that drops.";
      cell.limitReached(Limit.MAILBOX, message);
      cell.fail(new LimitExceededException(message));
    }
  }

  private @Nullable Delivery open(Envelope event, int revision) {
    if (isCancelled() || !event.firstMatchesAt(revision, condition, viewpoint.label())) {
      return null;
    }
    Handle handle = Handle.received(viewpoint, event, revision);
    return cell.accept(this, handler, handle, Cause.after(event.senderOf(revision)));
  }

  @Override
  protected void onCancel() {
    cell.mailbox.clear(lane);
  }

  @Override
  protected Role owner() {
    return cell.role;
  }

  @Override
  public Viewpoint viewpoint() {
    return viewpoint;
  }
}
