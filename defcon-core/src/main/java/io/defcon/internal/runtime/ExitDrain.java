package io.defcon.internal.runtime;

import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.driver.Drain;
import io.defcon.internal.driver.Driver;

/**
 * Delivers what was accepted if the JVM ends before the runtime is closed. It closes nothing, since
 * the program's own shutdown hooks may still use the runtime.
 */
final class ExitDrain {
  private final Thread hook;

  ExitDrain(Dispatcher dispatcher, Driver driver) {
    hook = new Thread(() -> drain(dispatcher, driver), "defcon-exit");
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is ending already.
    }
  }

  private static void drain(Dispatcher dispatcher, Driver driver) {
    boolean drained =
        !dispatcher.isExiting()
            && dispatcher.urgency.during(new Drain(dispatcher, driver)::awaitIdle);
    if (!drained && !dispatcher.isClosing()) {
      dispatcher.undelivered.dropMail();
      dispatcher.notifier().undelivered(dispatcher.undelivered.count());
    }
  }

  /** The runtime has been closed. */
  void cancel() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // It is running, and finds the runtime idle.
    }
  }
}
