package io.defcon.internal.dispatch;

import io.defcon.internal.ring.Fifo;
import io.defcon.internal.ring.Inbox;
import org.jspecify.annotations.Nullable;

/**
 * What one worker does next: its own queue, and its inbox.
 *
 * <p>A threaded worker finishes what one input set off before it takes the next, which keeps
 * latency and the backlog low. If its own queue does not empty, it lets an input in at the back
 * every few rounds, so that an endless exchange cannot starve the ports. A simulation has one
 * first-in-first-out order.
 */
final class Agenda {
  private static final int ROUNDS_PER_INPUT = 4;
  private static final int MAX_TAKEN_PER_INPUT = 4_096;

  /** Each item is a {@link Message} or a {@link Runnable}. */
  final Fifo<Object> own = new Fifo<>();

  private final Inbox<Object> inbox;
  private final boolean inOrder;
  private final int softLimit;

  /** The lane of the events that no worker sent. */
  private final int outside;

  private int leftInRound;
  private int rounds;
  private int taken;

  Agenda(Inbox<Object> inbox, boolean inOrder, int softLimit, int workers) {
    this.outside = workers;
    this.inbox = inbox;
    this.inOrder = inOrder;
    this.softLimit = softLimit;
  }

  @Nullable Object next() {
    if (inOrder) {
      for (Object item = inbox.poll(); item != null; item = inbox.poll()) {
        own.add(item);
      }
      return own.poll();
    }
    if (own.isEmpty()) {
      leftInRound = 0;
      rounds = 0;
      taken = 0;
      return inbox.poll();
    }
    if (leftInRound == 0) {
      leftInRound = own.size();
      rounds++;
    }
    leftInRound--;
    if (rounds > ROUNDS_PER_INPUT || (++taken > MAX_TAKEN_PER_INPUT && own.size() < softLimit)) {
      rounds = 0;
      taken = 0;
      letIn();
    }
    return own.poll();
  }

  /** What other workers sent comes in too. They do not wait, so it would pile up without end. */
  private void letIn() {
    for (int i = 0; i < MAX_TAKEN_PER_INPUT * outside; i++) {
      Object item = inbox.poll();
      if (item == null) {
        return;
      }
      own.add(item);
      if (!(item instanceof Release || (item instanceof Envelope event && event.lane < outside))) {
        return;
      }
    }
  }
}
