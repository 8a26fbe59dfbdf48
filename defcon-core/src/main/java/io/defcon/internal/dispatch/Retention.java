package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Shelf;
import io.defcon.internal.ring.Roster;
import io.defcon.internal.selector.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One worker's retained events, and their replay to its new subscriptions. Used on that worker. */
public final class Retention {
  static final int MAX_DEPTH = 3;

  /**
   * A retained event.
   *
   * @param serial its place among those dispatched
   * @param newest the order of the last subscription that was offered it then
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Kept(LabelledPart[] parts, Role role, long serial, long newest) {}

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
  void opened(Receiver receiver) {
    if (!used || receiver.viewpoint() == null) {
      return;
    }
    Replay replay = new Replay(receiver);
    if (depth < MAX_DEPTH) {
      worker.followUp(replay);
    } else {
      worker.enqueue(replay);
    }
  }

  /** All that is retained now, on shelves that later events leave alone. */
  List<Shelf<Kept>> copyShelves() {
    return shelves().map(Shelf::copy).collect(Collectors.toCollection(ArrayList::new));
  }

  /** Brings such copies up to date with one event. */
  void keep(List<Shelf<Kept>> copies, Round round) {
    if (round.revision == 0) {
      Kept kept = new Kept(round.parts, round.message.role(), ++serial, round.newest);
      copies.forEach(shelf -> shelf.keep(round.parts, kept));
    }
  }

  /** Replays from such copies, now. */
  void replay(List<Shelf<Kept>> copies, Receiver receiver) {
    new Replay(receiver).from(copies.stream(), Long.MAX_VALUE);
  }

  private Stream<Shelf<Kept>> shelves() {
    return rules.members().stream().map(rule -> ((Rule) rule).shelf);
  }

  /** The retained events on their way to one subscription. */
  final class Replay implements Runnable {
    final Receiver receiver;
    private final @Nullable Cause cause = worker.cause();
    private final int ownDepth = Math.min(depth + 1, MAX_DEPTH);

    private Replay(Receiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void run() {
      from(shelves(), receiver.order());
    }

    private void from(Stream<Shelf<Kept>> shelves, long missedBefore) {
      if (receiver.isCancelled()) {
        return;
      }
      Map<Long, List<Shelf<Kept>.Entry>> byEvent =
          shelves
              .flatMap(shelf -> shelf.candidatesFor(receiver.filter()))
              .filter(entry -> entry.event.newest < missedBefore)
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
