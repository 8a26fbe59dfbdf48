package io.defcon.internal.dispatch;

import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.RetainedEvents;
import io.defcon.internal.flow.Round;
import io.defcon.internal.selector.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps every event from when one version of a unit takes no more until the next has made its
 * subscriptions, whose filters are not yet known. Those stay out of the index until they have been
 * through the held events, so they see what they would have seen without the wait. Used on the
 * worker.
 */
public final class Holding extends Receiver {
  /** A state, and the order of the newest subscription when it was dispatched. */
  private record Held(Parts state, long newest) {}

  /** Its tenant is not moved while this is open. */
  private final Worker worker;

  private final int capacity;
  private final Runnable onFull;
  private final List<Held> rounds = new ArrayList<>();
  private volatile int waiting;

  /** The retained events as they stood before the next round. */
  private final List<RetainedEvents<Retention.Kept>> retained;

  /** The successor's subscriptions, before and after their replay of retained events. */
  private final List<Receiver> fresh = new ArrayList<>();

  private final List<Receiver> behind = new ArrayList<>();

  /** {@code onFull} runs for each event past the capacity. Open it at once. */
  public Holding(Worker worker, int capacity, Runnable onFull) {
    super(worker, new Condition.Constant(true), false);
    this.worker = worker;
    this.capacity = capacity;
    this.onFull = onFull;
    this.retained = worker.retention.copyAll();
  }

  @Override
  protected void accept(Round round) {
    if (rounds.size() < capacity) {
      rounds.add(new Held(round.state(), round.newest()));
      waiting = rounds.size();
    } else {
      onFull.run();
    }
  }

  /** Any thread. The events that it holds. */
  public int waiting() {
    return waiting;
  }

  void join(Receiver receiver) {
    fresh.add(receiver);
  }

  /** Gives the subscriptions what was held, puts them in the index, and holds no more. */
  public void catchUp() {
    inTurn(this::replayToFresh, () -> worker.forEach(rounds, this::offerHeld), this::finish);
  }

  private void offerHeld(Held held) {
    Round round = new Round();
    round.begin(held.state, held.newest);
    Cause cause = Cause.after(Envelope.senderOf(held.state));
    worker.retention.keep(retained, round);
    inTurn(
        () ->
            worker.forEach(
                List.copyOf(behind),
                receiver -> {
                  worker.resume(cause);
                  worker.offer(receiver, round);
                }),
        this::replayToFresh);
  }

  /**
   * A replay can lead to more subscriptions. Past a few such steps they wait for the next round.
   */
  private void replayToFresh() {
    if (!fresh.isEmpty()) {
      worker.forEach(
          Collections.nCopies(Retention.MAX_DEPTH, fresh),
          waitingOnes -> {
            List<Receiver> batch = List.copyOf(waitingOnes);
            waitingOnes.clear();
            behind.addAll(batch);
            worker.forEach(batch, receiver -> worker.retention.replay(retained, receiver));
          });
    }
  }

  private void finish() {
    cancel();
    behind.forEach(receiver -> receiver.enterIndex(false));
    fresh.forEach(receiver -> receiver.enterIndex(true));
    Stream.of(rounds, retained, fresh, behind).forEach(List::clear);
  }

  private void inTurn(Runnable... steps) {
    worker.forEach(List.of(steps), Runnable::run);
  }
}
