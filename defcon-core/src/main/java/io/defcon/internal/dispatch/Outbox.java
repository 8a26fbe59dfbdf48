package io.defcon.internal.dispatch;

import io.defcon.internal.flow.Parts;
import io.defcon.internal.queue.Fifo;
import io.defcon.internal.sandbox.UnitThread;
import org.jspecify.annotations.Nullable;

/**
 * Sends what one worker's units and ports publish and release. It never waits for a receiver.
 *
 * <p>A {@link Cause} is needed only to find the loop behind a backlog. So an event is
 * <em>traced</em> only if it joins a long queue, goes to another worker, or answers something that
 * was traced or was no event.
 */
public final class Outbox {
  private final Worker worker;
  private final Dispatcher dispatcher;
  private final Fifo<Object> own;
  private final Router router;

  /** A queue of this length is long. */
  private final int longQueue;

  /** The same for the item that the worker has taken: 0 if all answers to that are traced. */
  private int traceFrom;

  /** Counts the items taken, so that a role can tell its first answer to one from the rest. */
  private long turn;

  /** The worker's thread, while the runtime has no other worker. */
  private volatile @Nullable Thread alone;

  Outbox(Worker worker, int id, Fifo<Object> own) {
    this.worker = worker;
    this.dispatcher = worker.dispatcher();
    this.own = own;
    this.router = new Router(dispatcher, id, this::trace);
    this.longQueue = Math.min(worker.backlog.step, RunawayCheck.leastLoop(dispatcher));
  }

  /** Any thread. The worker has changed its thread, or another worker has been added. */
  synchronized void update() {
    alone = dispatcher.hasOneWorker() ? worker.thread() : null;
  }

  /** The worker has taken an item. Takes whether all answers to that are to be traced. */
  void nextTurn(boolean traced) {
    turn++;
    traceFrom = traced ? 0 : longQueue;
  }

  /** Any thread. Whether all that the caller's publishing takes is a place in the own queue. */
  public boolean isLocal() {
    return alone == Thread.currentThread();
  }

  /** Any thread. Sends an event that answers whatever the worker is running. */
  public void publish(Envelope event) {
    if (worker.isCurrent()) {
      queue(event);
      sendOn(event);
    } else {
      publish(event, null);
    }
  }

  /** Any thread. Sends an event that answers something else. */
  public void publish(Envelope event, @Nullable Cause cause) {
    event.setTime(dispatcher.timeForTaps());
    if (worker.isCurrent()) {
      trace(event, cause);
      own.add(event);
      sendOn(event);
    } else {
      event.trace(cause);
      dispatcher.sendFromOutside(event);
    }
  }

  /** Any thread. Sends a state that was just merged to all workers. */
  @SuppressWarnings("ThreadPriorityCheck") // The publisher may need this core to finish.
  public void release(Parts state, Role role, @Nullable Cause cause) {
    Envelope event = Envelope.of(state);
    Release release = new Release(state, role, cause, dispatcher.timeForTaps());
    event.record(release, dispatcher.intakes().length);
    while (event.sending) {
      Thread.yield(); // A release must not overtake its event on the way to a third worker.
    }
    if (worker.isCurrent()) {
      own.add(release);
      sendOn(release);
    } else {
      dispatcher.sendFromOutside(release);
    }
  }

  private void sendOn(Message message) {
    if (!isLocal()) {
      router.send(message);
    }
  }

  /** As {@link #publish(Envelope)}, for a caller that {@link #isLocal}. */
  public void queue(Envelope event) {
    event.setTime(dispatcher.timeForTaps());
    if (own.size() >= traceFrom) {
      trace(event);
    }
    own.add(event);
  }

  private void trace(Envelope event) {
    if (!event.isTraced()) {
      trace(event, worker.cause());
    }
  }

  private void trace(Envelope event, @Nullable Cause cause) {
    event.trace(cause, event.role().answersAgain(turn));

    if (worker.backlog.hasGrown()) {
      UnitThread.slot().signal();
    }
  }
}
