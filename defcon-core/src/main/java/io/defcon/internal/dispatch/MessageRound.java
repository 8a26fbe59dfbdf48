package io.defcon.internal.dispatch;

import io.defcon.internal.backpressure.BackPressure;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * The round that a worker is in, and what led to the callback that is running.
 *
 * <p>With the G1 collector, each write of a reference into an object of the old generation costs a
 * memory fence. These fields are written for every event, so a worker replaces the object too often
 * for it to grow old.
 */
final class MessageRound extends DeliveryRound {
  private @Nullable CauseChain cause;

  /** In a round, the cause is made only if somebody asks. */
  private boolean known = true;

  /** Who is to hear of each delivery, if anyone is. */
  final @Nullable BackPressure watcher;

  MessageRound(@Nullable BackPressure watcher) {
    this.watcher = watcher;
  }

  /** Goes on with what another worker's round and running callback have got to. */
  void takeOver(MessageRound other) {
    if (other.isRunning()) {
      continueFrom(other);
    }
    cause = other.cause;
    known = other.known || !other.isRunning();
  }

  @Override
  protected void hand(LabelledSubscriber subscriber) {
    if (watcher != null && subscriber.principal != null) {
      watcher.delivered(Envelope.senderOf(state()), ((Receiver) subscriber).tenant);
    }
    super.hand(subscriber);
  }

  void beginOn(EventParts state, long newest) {
    begin(state, newest);
    known = false;
  }

  void setCause(@Nullable CauseChain given) {
    cause = given;
    known = true;
  }

  @Nullable CauseChain cause() {
    if (!known) {
      setCause(CauseChain.after(Envelope.senderOf(state())));
    }
    return cause;
  }
}
