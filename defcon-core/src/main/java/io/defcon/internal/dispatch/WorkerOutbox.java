package io.defcon.internal.dispatch;

import io.defcon.internal.flow.EventParts;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.ReleaseMessage;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Fifo;
import io.defcon.internal.sandbox.UnitThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends what one worker's units and ports publish and release. It never waits for a receiver.
 *
 * <p>A {@link CauseChain} is needed only to find the loop behind a backlog. So an event is
 * <em>traced</em> only if it joins a long queue, goes to another worker, or answers something that
 * was traced or was no event.
 */
public final class WorkerOutbox {
  /** A side worker sends this many events or bytes, and then waits until its home has them. */
  private static final int MAX_EVENTS_AHEAD = 1_024;

  private static final int MAX_BYTES_AHEAD = 1 << 20;

  private final Worker worker;
  private final WorkerLoad load;
  private final Dispatcher dispatcher;
  private final Fifo<Object> own;
  private final WorkerRouter router;

  /** A queue of this length is long. */
  private final int longQueue;

  /** The same for the item that the worker has taken: 0 if all answers to that are traced. */
  private int traceFrom;

  /** Counts the items taken, so that a role can tell its first answer to one from the rest. */
  private long turn;

  /** The worker's thread, while the runtime has no other worker. */
  private volatile @Nullable Thread alone;

  // What a side worker has sent since it last waited.
  private int eventsAhead;
  private long bytesAhead;
  private volatile boolean ahead;

  WorkerOutbox(Worker worker, int id, Fifo<Object> own) {
    this.load = worker.load;
    this.worker = worker;
    this.dispatcher = worker.dispatcher();
    this.own = own;
    this.router = new WorkerRouter(dispatcher, id, this::trace);
    this.longQueue = Math.min(load.step, RunawayCheck.leastLoop(dispatcher));
  }

  /** Any thread. The worker has changed its thread, or another worker has been added. */
  synchronized void update() {
    alone = dispatcher.hasOneWorker() && worker.home == null ? worker.thread() : null;
  }

  /** A tenant has come back, whose earlier events went by another way. */
  void expectSubscriptions() {
    router.expectSubscriptions();
  }

  /** A side worker, between two items. Whether it must wait, so as not to flood its home. */
  boolean isAheadOf(Worker home) {
    if (eventsAhead >= MAX_EVENTS_AHEAD || bytesAhead >= MAX_BYTES_AHEAD) {
      eventsAhead = 0;
      bytesAhead = 0;
      ahead = true;
      home.input()
          .send(
              (Runnable)
                  () -> {
                    ahead = false;
                    LockSupport.unpark(worker.thread());
                  });
    }
    return ahead;
  }

  /** The worker has taken an item. Takes whether all answers to that are to be traced. */
  void nextTurn(boolean traced) {
    turn++;
    traceFrom = traced ? 0 : longQueue;
  }

  /** Any thread, though it can then be out of date. How many items the worker has taken. */
  public long turns() {
    return turn;
  }

  /** Any thread. Whether all that the caller's publishing takes is a place in the own queue. */
  public boolean isLocal() {
    return alone == Thread.currentThread();
  }

  /** Any thread. Sends an event that answers whatever the worker is running. */
  public void publish(Envelope event) {
    if (worker.isCurrent() && worker.home == null) {
      queue(event);
      sendOn(event);
    } else {
      publish(event, worker.isCurrent() ? worker.cause() : null);
    }
  }

  /** Any thread. Sends an event that answers something else. */
  public void publish(Envelope event, @Nullable CauseChain cause) {
    event.setTime(dispatcher.timeForTaps());
    if (!worker.isCurrent()) {
      event.trace(cause);
      dispatcher.sendFromOutside(event);
    } else if (worker.home == null) {
      trace(event, cause);
      add(event);
      sendOn(event);
    } else {
      trace(event, cause);
      eventsAhead++;
      bytesAhead += event.writtenBytes();
      dispatcher.sendFromOutside(event);
    }
  }

  /** Any thread. Sends a state that was just merged to all workers. */
  @SuppressWarnings("ThreadPriorityCheck") // The publisher may need this core to finish.
  public void release(EventParts state, SenderRole role, @Nullable CauseChain cause) {
    Envelope event = Envelope.of(state);
    ReleaseMessage release = new ReleaseMessage(state, role, cause, dispatcher.timeForTaps());
    event.record(release, dispatcher.inputs().length);
    while (event.sending) {
      Thread.yield(); // A release must not overtake its event on the way to a third worker.
    }
    if (worker.isCurrent() && worker.home == null) {
      own.add(release);
      sendOn(release);
    } else {
      dispatcher.sendFromOutside(release);
    }
  }

  private void sendOn(WorkerMessage message) {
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
    add(event);
  }

  private void add(Envelope event) {
    if (load.count(event.writtenBytes())) {
      UnitThread.slot().signal();
    }
    own.add(event);
  }

  private void trace(Envelope event) {
    if (!event.isTraced()) {
      trace(event, worker.cause());
    }
  }

  private void trace(Envelope event, @Nullable CauseChain cause) {
    event.trace(cause, event.role().answersAgain(turn));

    if (load.hasGrown()) {
      UnitThread.slot().signal();
    }
  }
}
