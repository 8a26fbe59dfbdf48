package io.defcon.internal.dispatch;

import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.ReleaseMessage;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Fifo;
import io.defcon.internal.queue.Inbox;
import org.jspecify.annotations.Nullable;

/**
 * What one worker does next: its own queue, and its inbox.
 *
 * <p>A threaded worker finishes what one input set off before it takes the next, which keeps
 * latency and the backlog low. If its own queue does not empty, it lets an input in at the back
 * every few rounds, so that an endless exchange cannot starve the ports. A simulation has one
 * first-in-first-out order.
 */
final class WorkQueue {
  private static final int ROUNDS_PER_INPUT = 4;
  private static final int FREE_PER_INPUT = 256;
  private static final int PAUSES_PER_ARRAY = 128;
  private static final int MAX_TAKEN_PER_INPUT = 4_096;
  private static final int MAX_LET_IN = 1 << 20;

  /** Each item is a {@link WorkerMessage} or a {@link Runnable}. */
  final Fifo<Object> own = new Fifo<>();

  private final Inbox<Object> inbox;
  private final boolean inOrder;
  private final int softLimit;

  /** How many more items of the own queue to take before anything is decided again. */
  private int free;

  /** Whether the next three are about the present input. */
  private boolean counting;

  private int leftInRound;
  private int rounds;
  private long taken;
  private int pauses;

  WorkQueue(Inbox<Object> inbox, boolean inOrder, int softLimit) {

    this.inbox = inbox;
    this.inOrder = inOrder;
    this.softLimit = softLimit;
  }

  /** The next item, if there is one. */
  @Nullable Object next() {
    if (own.isEmpty() && !inOrder) {
      free = FREE_PER_INPUT;
      counting = false;
      return inbox.poll();
    }
    return --free >= 0 ? own.poll() : decide();
  }

  private @Nullable Object decide() {
    if (inOrder) {
      free = 0;
      takeIn(Integer.MAX_VALUE);
      return own.poll();
    } else if (!counting) {
      counting = true;
      leftInRound = 0;
      rounds = 0;
      taken = 0;
    }
    return nextInRounds();
  }

  /** Between two batches. */
  void pause() {
    if (own.isEmpty() && ++pauses % PAUSES_PER_ARRAY == 0) {
      own.renew();
    }
  }

  private @Nullable Object nextInRounds() {
    if (leftInRound == 0) {
      leftInRound = own.size();
      rounds++;
    }
    if (rounds > ROUNDS_PER_INPUT || (taken >= MAX_TAKEN_PER_INPUT && own.size() < softLimit)) {
      rounds = 0;
      taken = 0;
      letIn();
    }
    int run = Math.min(leftInRound, MAX_TAKEN_PER_INPUT);
    leftInRound -= run;
    taken += run;
    free = run - 1;
    return own.poll();
  }

  /** Fills the own queue up to a length, so that what comes next is known. */
  void takeIn(int length) {
    for (Object item; own.size() < length && (item = inbox.poll()) != null; ) {
      own.add(item);
    }
  }

  /** What other workers sent comes in too. They do not wait, so it would pile up without end. */
  private void letIn() {
    for (int i = 0; i < MAX_LET_IN; i++) {
      Object item = inbox.poll();
      if (item == null) {
        return;
      }
      own.add(item);
      if (!(item instanceof ReleaseMessage
          || WorkerRouter.isMarker(item)
          || (DedicatedBacklog.Passed.contents(item) instanceof Envelope event
              && event.isInternal()))) {
        return;
      }
    }
  }
}
