package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.childjvm.StandInBatch;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.flow.SubscriberGroup;
import io.defcon.internal.index.Index;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.queue.Fifo;
import org.jspecify.annotations.Nullable;

/**
 * Foresees the deliveries of a worker's next events, and runs them as a {@link StandInBatch}. Used
 * on that worker.
 */
final class BatchPlanner extends DeliveryRound {
  private static final int LEAST_EVENTS = 4;
  private static final int MOST_EVENTS = 512;

  private final Index index;
  private @Nullable StandInBatch batch;
  private boolean blocked;

  /** How many items of the queue the batch is for. */
  private int events;

  /**
   * How far to look. A batch that ends early has been sent in vain, so this follows what is used.
   */
  private int reach = LEAST_EVENTS;

  BatchPlanner(Index index) {
    this.index = index;
  }

  /**
   * Runs one batch, or else one item. Controls wait while a batch is open, since the other JVM
   * could not take them into account.
   */
  boolean runNext(Worker worker, WorkQueue queue) {
    queue.takeIn(reach);
    worker.runControls();
    StandInBatch sent = worker.dispatcher().isDropping() ? null : send(queue.own);
    if (sent == null) {
      return worker.step(queue.next());
    }
    int used = 0;
    for (; used < events && sent.isOpen(); used++) {
      Object taken = requireNonNull(queue.next());
      Object item = taken instanceof DedicatedBacklog.Passed passed ? passed.open() : taken;
      if (item instanceof Envelope event) {
        worker.deliverPlanned(event);
      } else {
        ((Runnable) item).run();
      }
    }
    sent.finish();
    reach = Math.max(LEAST_EVENTS, Math.min(MOST_EVENTS, Math.max(2 * used, reach - reach / 4)));
    return true;
  }

  /** Sends the deliveries at the front of a queue, if there are any that another JVM runs. */
  private @Nullable StandInBatch send(Fifo<Object> queue) {
    blocked = false;
    events = 0;
    for (int i = 0; i < Math.min(reach, queue.size()) && !blocked; i++) {
      if (DedicatedBacklog.Passed.contents(queue.get(i)) instanceof Envelope event
          && !Tenant.discards(event)) {
        begin(event, index.lastOrder());
        SubscriberGroup found = index.search(this);
        if (found != null) {
          run(found, () -> null);
        }
      } else if (!WorkerRouter.isMarker(queue.get(i))) {
        break;
      }
      events++;
      blocked |= batch == null; // The worker deals with this one by itself.
    }
    StandInBatch made = batch;
    batch = null;
    forget();
    if (made != null) {
      made.send();
    }
    return made;
  }

  /** One of the host's that only keeps events changes nothing for units. */
  @Override
  protected void hand(LabelledSubscriber subscriber) {
    if (!blocked && subscriber.handler() instanceof StandInBatch.Handler handler) {
      StandInBatch own = batch != null ? batch : handler.newBatch();
      batch = own;
      blocked = !own.add(handler, subscriber.receive(state()));
    } else {
      blocked |= subscriber.principal != null;
    }
  }
}
