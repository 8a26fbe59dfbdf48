package io.defcon.internal.dispatch;

import io.defcon.Tag;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Matching;
import org.jspecify.annotations.Nullable;

/**
 * One state of an event on its way round one worker's subscriptions. It holds all that a new thread
 * needs to go on, if a callback gets stuck.
 */
public final class Round extends Matching {
  final Message message;

  /** The order of the newest subscription that gets it, and of the last that was offered it. */
  final long newest;

  long done;

  /** Whether someone has become able to see more of it since the index was searched. */
  boolean stale;

  private @Nullable Cause cause;

  Round(Message message, Envelope event, int revision, long newest) {
    super(event, revision);
    this.message = message;
    this.newest = newest;
  }

  /** The event. */
  public Envelope envelope() {
    return (Envelope) event;
  }

  Cause cause() {
    if (cause == null) {
      cause = Cause.after(message);
    }
    return cause;
  }

  void noteNewReaderOf(Tag tag) {
    for (LabelledPart part : parts) {
      stale |= part.label().secrecy().contains(tag);
    }
  }
}
