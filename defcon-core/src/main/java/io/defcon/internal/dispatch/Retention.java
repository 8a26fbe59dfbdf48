package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.RetainedEvents;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.message.TenantTask;
import io.defcon.internal.queue.MemberList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One worker's retained events, and their replay to its new subscriptions. Used on that worker. */
public final class Retention {
  public static final int MAX_DEPTH = 3;

  /**
   * A retained event.
   *
   * @param serial its place among those dispatched
   * @param newest the order of the last subscription that was offered it then
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Kept(LabelledPart[] parts, SenderRole role, long serial, long newest) {}

  private final Worker worker;
  private final MemberList<Receiver> rules = new MemberList<>();
  private volatile boolean used;
  private long serial;
  private @Nullable Kept last;

  /** How many replays, each leading to the next, have led to the running callback. */
  private int depth;

  Retention(Worker worker) {
    this.worker = worker;
  }

  /** Any thread. Keeps a rule's events from now on, until the result is cancelled. */
  Keeper open(RetentionRule rule) {
    used = true;
    Keeper keeper = new Keeper(rule);
    keeper.open(rules);
    return keeper;
  }

  /** Any thread, before the worker has begun. The parts of the events in its inbox. */
  Set<LabelledPart[]> waiting() {
    return worker.input().inbox.waiting().stream()
        .map(DedicatedBacklog.Passed::contents)
        .filter(Envelope.class::isInstance)
        .map(event -> ((Envelope) event).shared())
        .collect(Collectors.toSet());
  }

  /**
   * Gives a side worker that has not begun a copy of all that is kept. Returns its subscriptions
   * for that, by the orders that they have here.
   */
  NavigableMap<Long, Receiver> copyTo(Worker side) {
    NavigableMap<Long, Receiver> copies = new TreeMap<>();
    side.retention.serial = serial;
    for (Receiver member : rules.members()) {
      Keeper origin = (Keeper) member;
      Keeper copy = origin.rule.openOn(side);
      if (copy != null && origin.order() != 0) {
        copy.store = origin.store.copy(kept -> kept);
        copies.put(origin.order(), copy);
      }
    }
    return copies;
  }

  /** A side worker has ended. */
  void close() {
    rules.members().forEach(member -> ((Keeper) member).rule.forget((Keeper) member));
  }

  /** Any thread. Whether it has ever kept events. */
  boolean isUsed() {
    return used;
  }

  /** Whether the running callback is for a retained event. */
  boolean isReplaying() {
    return depth > 0;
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
    if (!used || receiver.principal == null) {
      return;
    }
    Replay replay = new Replay(receiver, worker.cause(), Math.min(depth + 1, MAX_DEPTH));
    if (depth < MAX_DEPTH) {
      worker.followUp(replay);
    } else {
      worker.enqueue(replay);
    }
  }

  /** All that is retained now, in copies that later events leave alone. */
  public List<RetainedEvents<Kept>> copyAll() {
    return stores()
        .map(store -> store.copy(kept -> kept))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Brings such copies up to date with one event. */
  public void keep(List<RetainedEvents<Kept>> copies, DeliveryRound round) {
    if (round.state().revision() == 0) {
      Kept kept = newKept(round);
      copies.forEach(store -> store.keep(round.state(), kept));
    }
  }

  /** Replays from such copies, now. */
  public void replay(List<RetainedEvents<Kept>> copies, Receiver receiver) {
    new Replay(receiver, worker.cause(), Math.min(depth + 1, MAX_DEPTH))
        .from(copies.stream(), Long.MAX_VALUE);
  }

  private Kept newKept(DeliveryRound round) {
    return new Kept(
        round.state().shared(), Envelope.of(round.state()).role(), ++serial, round.newest());
  }

  private Stream<RetainedEvents<Kept>> stores() {
    return rules.members().stream().map(rule -> ((Keeper) rule).store);
  }

  /** The retained events on their way to one subscription. */
  final class Replay implements TenantTask {
    private final Receiver receiver;
    private final @Nullable CauseChain cause;
    private final int ownDepth;

    private Replay(Receiver receiver, @Nullable CauseChain cause, int ownDepth) {
      this.receiver = receiver;
      this.cause = cause;
      this.ownDepth = ownDepth;
    }

    @Override
    public Tenant tenant() {
      return receiver.tenant;
    }

    /** The subscription may have been moved since, and then gets the copies on its new worker. */
    @Override
    public void run() {
      Retention here = receiver.worker().retention;
      here.new Replay(receiver, cause, ownDepth).from(here.stores(), receiver.order());
    }

    private void from(Stream<RetainedEvents<Kept>> stores, long missedBefore) {
      if (receiver.isCancelled()) {
        return;
      }
      Map<Long, List<RetainedEvents<Kept>.Entry>> byEvent =
          stores
              .flatMap(store -> store.candidatesFor(receiver.filter()))
              .filter(entry -> entry.event.newest < missedBefore)
              .collect(
                  Collectors.groupingBy(
                      entry -> entry.event.serial, TreeMap::new, Collectors.toList()));
      worker.forEach(List.copyOf(byEvent.values()), this::offer);
    }

    /** A new envelope, so that the subscriber's changes go to an event of its own. */
    private void offer(List<RetainedEvents<Kept>.Entry> entries) {
      Kept kept = entries.get(0).event;
      Envelope copy = new Envelope(kept.parts, kept.role);
      depth = ownDepth;
      worker.resume(cause);
      DeliveryRound round =
          new DeliveryRound() {
            @Override
            public boolean admits(Label viewer) {
              return entries.stream().anyMatch(entry -> entry.isCurrentFor(viewer));
            }
          };
      round.begin(copy, 0);
      worker.offer(receiver, round);
      depth = 0;
    }
  }

  /** One rule's events on this worker. */
  final class Keeper extends Receiver {
    private final RetentionRule rule;
    private RetainedEvents<Kept> store;

    /** Its events apply the filter, each time at a key's label. */
    Keeper(RetentionRule rule) {
      super(worker, rule.filter, true);
      this.rule = rule;
      store =
          new RetainedEvents<>(
              rule.filter,
              rule.keyName,
              rule.endorsers,
              worker.dispatcher().quota().count(Limit.RETAINED_EVENTS));
    }

    @Override
    protected boolean missesDropped() {
      return false;
    }

    boolean isOn(Worker other) {
      return worker == other;
    }

    /**
     * On the origin's worker, before this one's has begun. No subscription here has had any of
     * them.
     */
    void copy(Keeper origin, Set<LabelledPart[]> except) {
      serial = origin.worker().retention.serial;
      store =
          origin.store.copy(
              kept ->
                  except.contains(kept.parts)
                      ? null
                      : new Kept(kept.parts, kept.role, kept.serial, 0));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each event has an array of its own.
    protected void accept(DeliveryRound round) {
      Kept kept = last != null && last.parts == round.state().shared() ? last : newKept(round);
      last = kept;
      if (!store.keep(round.state(), kept)) {
        worker
            .dispatcher()
            .reportLimit(
                Limit.RETAINED_EVENTS,
                "An event of "
                    + kept.role.name()
                    + " that matches "
                    + filter()
                    + " was delivered, but not retained.");
      }
    }
  }
}
