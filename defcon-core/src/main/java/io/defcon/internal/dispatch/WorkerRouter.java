package io.defcon.internal.dispatch;

import io.defcon.internal.flow.IndexReading;
import io.defcon.internal.index.IndexSummary;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.BacklogCharge;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends one sender's messages to the other workers. An event does not visit a worker that has no
 * subscription which could match it.
 *
 * <p>A handler may subscribe, and is then owed the same sender's next event. So once a worker has
 * been sent something that it could want, it is sent everything until it has dealt with that. For
 * one thread at a time.
 */
final class WorkerRouter {
  private final Dispatcher dispatcher;
  private final int sender;
  private final Consumer<Envelope> leaving;
  private Route[] routes = {};

  /**
   * The way to one worker. As an item in that worker's inbox, it notes how far the worker has got.
   */
  private static final class Route extends BacklogCharge.Counter implements Runnable {
    final WorkerInput input;

    /** Whether a message that the worker could want has been sent since this was last. */
    boolean wanted;

    volatile boolean inInbox;

    /** The summary when this was last sent, until that has been looked at again. */
    @Nullable IndexSummary summary;

    int changes;

    Route(WorkerInput input) {
      this.input = input;
    }

    @Override
    public void run() {
      inInbox = false;
    }

    void send(Envelope event) {
      DedicatedBacklog dedicated = input.dedicated;
      if (dedicated != null) {
        dedicated.send(event);
        return;
      }
      input.send(event);
      if (count(event.writtenBytes())) {
        input.send(charge(input.charged));
      }
    }

    @SuppressWarnings("ReferenceEquality") // A new summary may cover more.
    boolean needs(IndexReading event) {
      boolean waiting = inInbox;
      if (waiting && wanted) {
        return true; // A look at the summary could change nothing.
      }
      // A summary lacks a tenant only while the worker relays, so that is asked before and after.
      IndexSummary now = !input.relays && input.controls.isSettled() ? input.index.summary() : null;
      if (now == null || input.relays || now.couldMatch(event)) {
        wanted = true;
        return true;
      } else if (waiting) {
        return true;
      }
      // What was sent just in case may have found a subscription that was made meanwhile.
      wanted |= summary != null && (summary != now || changes != now.changes());
      summary = wanted ? now : null;
      if (!wanted) {
        return false;
      }
      wanted = false;
      changes = now.changes();
      inInbox = true;
      input.send(this);
      return true;
    }
  }

  /** Takes the sender's number among the workers, or -1, and what to do before an event leaves. */
  WorkerRouter(Dispatcher dispatcher, int sender, Consumer<Envelope> leaving) {
    this.leaving = leaving;
    this.dispatcher = dispatcher;
    this.sender = sender;
  }

  /** Whether an item of a queue only notes how far the worker has got. */
  static boolean isMarker(Object item) {
    return item instanceof Route || item instanceof BacklogCharge;
  }

  /** A tenant has begun to send this way, whose earlier events may lead to subscriptions yet. */
  void expectSubscriptions() {
    update();
    for (Route route : routes) {
      route.wanted = true;
    }
  }

  /** For a runtime with one worker, which gets everything. */
  void sendToFirst(WorkerMessage message) {
    if (routes.length == 0) {
      update();
    }
    if (message instanceof Envelope event) {
      routes[0].send(event);
    } else {
      routes[0].input.send(message);
    }
  }

  private void update() {
    WorkerInput[] inputs = dispatcher.inputs();
    if (routes.length < inputs.length) {
      Route[] known = routes;
      routes =
          IntStream.range(0, inputs.length)
              .mapToObj(i -> i < known.length ? known[i] : new Route(inputs[i]))
              .toArray(Route[]::new);
    }
  }

  /** The first worker gets each message first, so it sees causes before their effects. */
  void send(WorkerMessage message) {
    update();
    if (message instanceof Envelope event) {
      send(event);
      return;
    }
    for (int i = 0; i < routes.length; i++) {
      if (i != sender) {
        routes[i].wanted = true;
        routes[i].input.send(message);
      }
    }
  }

  private void send(Envelope event) {
    IndexReading reading = new IndexReading(event);
    boolean begun = false;
    try {
      for (int i = 0; i < routes.length; i++) {
        if (i != sender && routes[i].needs(reading)) {
          if (!begun) {
            leaving.accept(event);
            begun = true;
            event.sending = true;
          }
          routes[i].send(event);
        }
      }
    } finally {
      if (begun) {
        event.sending = false;
      }
    }
  }
}
