package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.internal.index.Prefetch;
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
  private int leftInRound;
  private int rounds;
  private int taken;

  /** How many more items to take before looking ahead again. */
  private int seenAhead;

  Agenda(Inbox<Object> inbox, boolean inOrder, int softLimit) {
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
      Object input = inbox.poll();
      if (input != null) {
        own.add(input);
      }
    }
    return own.poll();
  }

  /** Prefetches for the secret events that are next in the queue, unless that has been done. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  void lookAhead(Prefetch prefetch) {
    if (seenAhead > 0) {
      seenAhead--;
      return;
    } else if (own.size() <= 2) {
      return;
    }
    seenAhead = Math.min(own.size(), Prefetch.EVENTS) - 1;
    Label[] labels = new Label[Prefetch.EVENTS];
    int count = 0;
    for (int i = 0; i <= seenAhead; i++) {
      if (own.get(i) instanceof Envelope event) {
        Label label = event.state(0)[0].label();
        if (count == 0 || label != labels[count - 1]) {
          labels[count++] = label;
        }
      }
    }
    if (count > 1) {
      prefetch.readers(labels, count);
    }
  }
}
