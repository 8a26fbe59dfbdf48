package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.flow.DirectCalls;
import io.defcon.internal.flow.Group;
import io.defcon.internal.flow.Parts;
import io.defcon.internal.flow.Round;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.Node;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.sandbox.GivenUp;
import io.defcon.internal.sandbox.Slot;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.watch.Watchdog;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Takes each state of an event round one worker's subscriptions. Used on that worker. */
final class RoundRunner implements DirectCalls {

  private final Index index;
  private final Relocation relocation;
  private final Watchdog watchdog;
  private final ListenerNotifier notifier;

  /** The subscriptions that other threads have cancelled, and that are still in the index. */
  private final AtomicInteger cancelling = new AtomicInteger();

  /** That of the worker's thread. */
  volatile @Nullable Slot slot;

  /** It is kept here and not on the stack, so that a new thread can go on with it. */
  MessageRound round = new MessageRound(null);

  private @Nullable Parts offered;

  RoundRunner(Index index, Relocation relocation, Dispatcher dispatcher) {
    this.relocation = relocation;
    this.index = index;
    this.watchdog = dispatcher.watchdog();
    this.notifier = dispatcher.notifier();
  }

  /** Takes where {@link Index#descend} has just stopped. */
  void run(Parts state, @Nullable Node from) {
    MessageRound own = round;
    own.beginOn(state, index.lastOrder());
    if (from != null && !pass(own, from)) {
      finish();
    }
    own.end();
  }

  /** Gives those subscriptions their turns that have had none yet. */
  void finish() {
    MessageRound own = round;
    Node from;
    do {
      relocation.look();
      from = index.descend(own.state());
    } while (from != null && !pass(own, from));
    own.end();
  }

  /** False if it stopped early, and a new search is to go on. */
  private boolean pass(MessageRound own, Node from) {
    long before = own.done();
    try {
      Group found = index.search(from, own);
      return found == null || own.run(found, this);
    } catch (RuntimeException | Error e) {
      skip(e);
      UnitThread.slot().leaveIfMoved();
      return own.done() == before;
    }
  }

  /** Offers a state to one subscription, which the index has not proposed. */
  void offer(Receiver receiver, Round replayed) {
    offered = replayed.state();
    try {
      replayed.offer(receiver);
    } catch (RuntimeException | Error e) {
      skip(e);
    }
    offered = null;
  }

  @Nullable Parts stateInHand() {
    return offered == null && round.isRunning() ? round.state() : offered;
  }

  private void skip(Throwable fault) {
    if (fault instanceof GivenUp givenUp) {
      throw givenUp;
    }
    notifier.fault("A subscription could not be judged, and was skipped", fault);
  }

  /** Between two rounds: lets go of the last state. Takes who is to hear of each delivery. */
  void renew(@Nullable BackPressure watcher) {
    round = new MessageRound(watcher);
    offered = null;
  }

  @Override
  public @Nullable Slot open() {
    Slot own = requireNonNull(slot);
    watchdog.watch(own);
    return cancelling.get() == 0 && round.watcher == null ? own : null;
  }

  @Override
  public boolean afterTurn() {
    UnitThread.slot().leaveIfMoved();
    return relocation.hasSuspect();
  }

  /** Another thread. Stops direct calls until the result has taken the subscription out. */
  Runnable removal(Receiver receiver) {
    cancelling.incrementAndGet();
    signal();
    return () -> {
      receiver.worker().index().remove(receiver);
      cancelling.decrementAndGet();
    };
  }

  /** Any thread. */
  void signal() {
    Slot running = slot;
    if (running != null) {
      running.signal();
    }
  }
}
