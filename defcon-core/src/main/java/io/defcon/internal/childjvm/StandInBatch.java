package io.defcon.internal.childjvm;

import io.defcon.Event;
import io.defcon.EventHandler;

/**
 * Deliveries that another JVM runs one after another, without waiting for the worker.
 *
 * <p>The worker first goes through its next events without delivering them, and adds each delivery
 * that it foresees. Then it dispatches the same events in the usual way, and each handler finds
 * that its work has been begun. The batch ends by itself with any callback that could change who
 * gets a later event, so units see just what they would have seen one delivery at a time.
 */
public interface StandInBatch {
  /** A handler whose work is done in another JVM. */
  interface Handler extends EventHandler {
    /** An empty batch for that JVM. */
    StandInBatch newBatch();
  }

  /**
   * Adds a delivery, with a handle that only shows it. False if it cannot be part of this batch,
   * and then no later one is added.
   */
  boolean add(Handler handler, Event preview);

  /** Has the other JVM begin. */
  void send();

  /** Whether the other JVM is to run some delivery that the worker has not come to. */
  boolean isOpen();

  /** Passes over what is left, which is for units that have ended. */
  void finish();
}
