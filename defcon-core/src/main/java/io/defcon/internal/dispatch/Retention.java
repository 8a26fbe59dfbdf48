package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Shelf;
import io.defcon.internal.ring.Roster;
import io.defcon.internal.selector.Condition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One worker's retained events, and their replay to its new subscriptions. Used on that worker. */
public final class Retention {
  private static final int MAX_DEPTH = 3;

  /**
   * A retained event.
   *
   * @param serial its place among those dispatched
   * @param newest the order of the last subscription that was offered it then
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Kept(LabelledPart[] parts, Role role, long serial, long newest) {}

  private final Worker worker;
  private final Roster<Receiver> rules = new Roster<>();
  private volatile boolean used;
  private long serial;
  private @Nullable Kept last;

  /** How many replays, each leading to the next, have led to the running callback. */
  private int depth;

  Retention(Worker worker) {
    this.worker = worker;
  }

  /** Any thread. Keeps the events that are published from now on, until it is cancelled. */
  public Subscription add(Condition condition, String keyName, Label endorsed) {
    used = true;
    return new Rule(condition, keyName, endorsed).open(rules);
  }

  /** A new thread has taken over from one that was stuck. */
  void recover() {
    depth = 0;
  }

  /**
   * A replay comes before the worker's next event, so that reference data comes before the ticks
   * that need it. A long chain of replays takes its turns, or it could hold the worker.
   */
  void opened(Receiver receiver, Predicate<LabelledPart[]> comesAnyway) {
    if (!used || receiver.viewpoint() == null) {
      return;
    }
    Replay replay = new Replay(receiver, comesAnyway);
    if (depth < MAX_DEPTH) {
      worker.followUp(replay);
    } else {
      worker.enqueue(replay);
    }
  }

  /** The retained events on their way to one subscription. */
  final class Replay implements Runnable {
    final Receiver receiver;
    private final Predicate<LabelledPart[]> comesAnyway;
    private final @Nullable Cause cause = worker.cause();
    private final int ownDepth = Math.min(depth + 1, MAX_DEPTH);

    private Replay(Receiver receiver, Predicate<LabelledPart[]> comesAnyway) {
      this.receiver = receiver;
      this.comesAnyway = comesAnyway;
    }

    @Override
    public void run() {
      if (receiver.isCancelled()) {
        return;
      }
      Map<Long, List<Shelf<Kept>.Entry>> byEvent =
          rules.members().stream()
              .flatMap(rule -> ((Rule) rule).shelf.candidatesFor(receiver.filter()))
              .filter(
                  entry ->
                      entry.event.newest < receiver.order() && !comesAnyway.test(entry.event.parts))
              .collect(
                  Collectors.groupingBy(
                      entry -> entry.event.serial, TreeMap::new, Collectors.toList()));
      worker.forEach(List.copyOf(byEvent.values()), this::offer);
    }

    /** A new envelope, so that the subscriber's changes go to an event of its own. */
    private void offer(List<Shelf<Kept>.Entry> entries) {
      Kept kept = entries.get(0).event;
      Envelope copy = new Envelope(kept.parts, kept.role, null, null);
      depth = ownDepth;
      worker.resume(cause);
      worker.offer(
          receiver,
          new Round(copy, copy, 0, 0),
          viewer -> entries.stream().anyMatch(entry -> entry.isCurrentFor(viewer)));
      depth = 0;
    }
  }

  private final class Rule extends Receiver {
    final Shelf<Kept> shelf;

    /** The shelf applies the filter, each time at a key's label. */
    Rule(Condition filter, String keyName, Label endorsed) {
      super(Retention.this.worker, null, filter, true);
      shelf =
          new Shelf<>(
              filter,
              keyName,
              endorsed.integrity(),
              worker.dispatcher().quota().count(Limit.RETAINED_EVENTS));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each event has an array of its own.
    protected void offer(Round round) {
      Kept kept =
          last != null && last.parts == round.parts
              ? last
              : new Kept(round.parts, round.message.role(), ++serial, round.newest);
      last = kept;
      if (!shelf.keep(round.parts, kept)) {
        worker
            .dispatcher()
            .reportLimit(
                Limit.RETAINED_EVENTS,
                "An event of "
                    + kept.role.name()
                    + " that matches "
                    + condition
                    + " was delivered, but not retained.");
      }
    }
  }
}
