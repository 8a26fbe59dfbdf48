package io.defcon.cli.run;

import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** Lets the inputs publish until it is shut, so that their counts are exact from then on. */
final class Valve {
  private final CountDownLatch shut = new CountDownLatch(1);

  boolean isOpen() {
    return shut.getCount() > 0;
  }

  /** Runs a step that never waits, unless the valve is shut. */
  synchronized boolean pass(BooleanSupplier step) {
    return isOpen() && step.getAsBoolean();
  }

  synchronized void shut() {
    shut.countDown();
  }

  void awaitShut() throws InterruptedException {
    shut.await();
  }
}
