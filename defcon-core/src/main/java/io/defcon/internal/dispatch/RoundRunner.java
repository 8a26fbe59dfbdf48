package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.backpressure.BackPressure;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.DirectCalls;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.SubscriberGroup;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.IndexNode;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.ThreadGivenUp;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.watchdog.Watchdog;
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
  volatile @Nullable CallbackSlot slot;

  /** It is kept here and not on the stack, so that a new thread can go on with it. */
  MessageRound round = new MessageRound(null);

  private @Nullable EventParts offered;

  RoundRunner(Index index, Relocation relocation, Dispatcher dispatcher) {
    this.relocation = relocation;
    this.index = index;
    this.watchdog = dispatcher.watchdog();
    this.notifier = dispatcher.notifier();
  }

  /** Takes where {@link Index#descend} has just stopped. */
  void run(EventParts state, @Nullable IndexNode from) {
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
    IndexNode from;
    do {
      relocation.look();
      from = index.descend(own.state());
    } while (from != null && !pass(own, from));
    own.end();
  }

  /** False if it stopped early, and a new search is to go on. */
  private boolean pass(MessageRound own, IndexNode from) {
    long before = own.done();
    try {
      SubscriberGroup found = index.search(from, own);
      return found == null || own.run(found, this);
    } catch (RuntimeException | Error e) {
      skip(e);
      UnitThread.slot().leaveIfMoved();
      return own.done() == before;
    }
  }

  /** Offers a state to one subscription, which the index has not proposed. */
  void offer(Receiver receiver, DeliveryRound replayed) {
    offered = replayed.state();
    try {
      replayed.offer(receiver);
    } catch (RuntimeException | Error e) {
      skip(e);
    }
    offered = null;
  }

  @Nullable EventParts stateInHand() {
    return offered == null && round.isRunning() ? round.state() : offered;
  }

  private void skip(Throwable fault) {
    if (fault instanceof ThreadGivenUp givenUp) {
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
  public @Nullable CallbackSlot open() {
    CallbackSlot own = requireNonNull(slot);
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
    CallbackSlot running = slot;
    if (running != null) {
      running.signal();
    }
  }
}
