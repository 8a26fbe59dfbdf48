package io.defcon.internal.dispatch;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Says when units that are owed events are to restart at once: while the runtime closes, or
 * something waits for it in order to stop. Thread-safe.
 */
public final class RestartUrgency {
  private final BooleanSupplier isClosing;
  private final AtomicInteger waiters = new AtomicInteger();
  private volatile Runnable onBegin = () -> {};

  RestartUrgency(BooleanSupplier isClosing) {
    this.isClosing = isClosing;
  }

  /** Has something run as each such wait begins. */
  public void whenBegun(Runnable action) {
    onBegin = action;
  }

  /** Whether it holds now. */
  public boolean isOn() {
    return isClosing.getAsBoolean() || waiters.get() > 0;
  }

  /** Runs a wait that comes before stopping. */
  public boolean during(BooleanSupplier wait) {
    waiters.incrementAndGet();
    try {
      onBegin.run();
      return wait.getAsBoolean();
    } finally {
      waiters.decrementAndGet();
    }
  }
}
