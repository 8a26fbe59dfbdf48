package io.defcon.internal.dispatch;

import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.selector.Condition;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps every event from when one version of a unit takes no more until the next has made its
 * subscriptions, whose filters are not yet known. Used on the worker.
 */
public final class Holding extends Receiver {
  private final int capacity;
  private final Runnable onFull;
  private final List<Round> rounds = new ArrayList<>();
  private final IdentityHashMap<LabelledPart[], Integer> places = new IdentityHashMap<>();
  private volatile int waiting;

  /** The subscriptions that are catching up, and the next round for them. */
  private final List<Receiver> behind = new ArrayList<>();

  private int next;
  private boolean catchingUp;

  /** Begins to keep them. {@code onFull} runs for each event past the capacity. */
  public Holding(Worker worker, int capacity, Runnable onFull) {
    super(worker, null, new Condition.Constant(true), false);
    this.capacity = capacity;
    this.onFull = onFull;
  }

  @Override
  protected void offer(Round round) {
    if (rounds.size() < capacity) {
      places.put(round.parts, rounds.size());
      rounds.add(round);
      waiting = rounds.size();
    } else {
      onFull.run();
    }
  }

  @Override
  public int waiting() {
    return waiting;
  }

  /** The events that a subscription which is made now will get from here. */
  Predicate<LabelledPart[]> stillToCome() {
    int from = next;
    return parts -> places.getOrDefault(parts, -1) >= from;
  }

  /** One that a held event's handler makes gets the later ones, as if they had not been held. */
  void catchUp(Receiver receiver) {
    behind.add(receiver);
    if (!catchingUp) {
      int count = behind.size();
      worker.followUp(
          () -> {
            // Only the last, so that every replay of retained events comes first.
            if (behind.size() == count) {
              catchingUp = true;
              worker.forEach(List.<Runnable>of(this::offerAll, this::finish), Runnable::run);
            }
          });
    }
  }

  private void offerAll() {
    worker.forEach(
        rounds,
        round -> {
          next++;
          worker.forEach(
              List.copyOf(behind),
              receiver -> {
                worker.resume(round.cause());
                worker.offer(receiver, round, null);
              });
        });
  }

  private void finish() {
    behind.clear();
    next = 0;
    catchingUp = false;
  }
}
