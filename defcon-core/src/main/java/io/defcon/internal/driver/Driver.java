package io.defcon.internal.driver;

import io.defcon.internal.dispatch.Worker;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Decides which threads run the workers. Thread-safe. */
public interface Driver {
  /** Whether the caller is a runtime thread, and so must never wait for the runtime. */
  boolean isInside();

  /**
   * Lets the runtime work until a condition holds. Not for a runtime thread.
   *
   * @return false if the time ran out, the caller was interrupted, or a simulation had nothing left
   */
  boolean await(BooleanSupplier condition, Duration timeout);

  /** Whether nothing is waiting or running. */
  boolean isIdle();

  /** Runs the rest of a shutdown that was begun on a runtime thread, somewhere it can wait. */
  void runOutside(Runnable task);

  /** Runs a worker that has been added. */
  void start(Worker worker);

  /** Ends the workers. */
  void stop();

  /** Throws on a runtime thread, where {@code what} would wait for itself. */
  default void checkOutside(String what) {
    if (isInside()) {
      throw new IllegalStateException(
          what + " would wait for the callback that called it. Call it from a thread of your own.");
    }
  }
}
