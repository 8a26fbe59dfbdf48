package io.defcon.internal.dispatch;

import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Round;
import org.jspecify.annotations.Nullable;

/**
 * The round that a worker is in, and what led to the callback that is running.
 *
 * <p>With the G1 collector, each write of a reference into an object of the old generation costs a
 * memory fence. These fields are written for every event, so a worker replaces the object too often
 * for it to grow old.
 */
final class MessageRound extends Round {
  private @Nullable Cause cause;

  /** In a round, the cause is made only if somebody asks. */
  private boolean known = true;

  void beginOn(Parts state, long newest) {
    begin(state, newest);
    known = false;
  }

  void setCause(@Nullable Cause given) {
    cause = given;
    known = true;
  }

  @Nullable Cause cause() {
    if (!known) {
      setCause(Cause.after(Envelope.senderOf(state())));
    }
    return cause;
  }
}
