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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One worker's retained events, and their replay to its new subscriptions. Used on that worker. */
public final class Retention {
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
  private long before = Long.MAX_VALUE;
  private boolean replaying;

  Retention(Worker worker) {
    this.worker = worker;
  }

  /** Any thread. Keeps the events that are published from now on, until it is cancelled. */
  public Subscription add(Condition condition, String keyName, Label endorsed) {
    used = true;
    return new Rule(condition, keyName, endorsed).open(rules);
  }

  /** Runs a start whose subscriptions get what came after some other one by other means. */
  public void asOf(Receiver other, Runnable start) {
    before = other.order();
    start.run();
    before = Long.MAX_VALUE;
  }

  /** A new thread has taken over from one that was stuck. */
  void recover() {
    before = Long.MAX_VALUE;
    replaying = false;
  }

  /**
   * A replay comes before the worker's next event, so that reference data comes before the ticks
   * that need it. One that a replay leads to takes its turn, or a chain of them could hold the
   * worker.
   */
  void opened(Receiver receiver) {
    if (!used || receiver.viewpoint() == null) {
      return;
    }
    long missedBefore = Math.min(before, receiver.order());
    Runnable replay = () -> replay(receiver, missedBefore);
    if (replaying) {
      worker.enqueue(replay);
    } else {
      worker.post(replay);
    }
  }

  private void replay(Receiver receiver, long missedBefore) {
    Map<Long, List<Shelf<Kept>.Entry>> byEvent =
        rules.members().stream()
            .flatMap(rule -> ((Rule) rule).shelf.entries())
            .filter(entry -> entry.event.newest < missedBefore)
            .collect(
                Collectors.groupingBy(
                    entry -> entry.event.serial, TreeMap::new, Collectors.toList()));
    worker.forEach(List.copyOf(byEvent.values()), entries -> offer(receiver, entries));
  }

  /** A new envelope, so that the subscriber's changes go to an event of its own. */
  private void offer(Receiver receiver, List<Shelf<Kept>.Entry> entries) {
    Kept kept = entries.get(0).event;
    Envelope copy = new Envelope(kept.parts, kept.role, null, null);
    replaying = true;
    worker.offer(
        receiver,
        new Round(copy, copy, 0, 0),
        viewer -> entries.stream().anyMatch(entry -> entry.isCurrentFor(viewer)));
    replaying = false;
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
