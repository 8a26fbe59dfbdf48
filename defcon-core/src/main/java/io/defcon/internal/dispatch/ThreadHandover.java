package io.defcon.internal.dispatch;

import io.defcon.internal.backpressure.BackPressure;
import io.defcon.internal.index.Index;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.queue.Inbox;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.timer.Alarms;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets a new thread have a worker's state, once a stuck one can no longer be changing it. */
final class ThreadHandover {
  private static final long POLL_NANOS = 1_000_000;

  /** Those whose code a unit's call can reach, and that change a worker's state. */
  private static final Set<String> WORKER_PACKAGES =
      Stream.of(
              Worker.class,
              Index.class,
              Inbox.class,
              Alarms.class,
              Envelope.class,
              BackPressure.class)
          .map(Class::getPackageName)
          .collect(Collectors.toSet());

  private ThreadHandover() {}

  /**
   * Runs {@code then} on a new thread. The stuck one may be filling the heap, so it tries until it
   * can.
   */
  static void begin(Dispatcher dispatcher, String name, Thread stuck, Runnable then) {
    while (true) {
      try {
        dispatcher
            .newThread(
                name,
                () -> {
                  awaitClear(stuck);
                  then.run();
                })
            .start();
        return;
      } catch (OutOfMemoryError e) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /**
   * The stuck thread has lost the worker, so its later calls take the ways meant for other threads.
   * This waits out a call that was under way. Reading the stack stops that thread at a safepoint,
   * which also makes its writes visible.
   */
  private static void awaitClear(Thread stuck) {
    while (mayBeInWorker(stuck)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private static boolean mayBeInWorker(Thread stuck) {
    try {
      return isInWorker(stuck.getStackTrace());
    } catch (OutOfMemoryError e) {
      return true;
    }
  }

  private static boolean isInWorker(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      if (UnitLoader.isUnits(frame)) {
        return false;
      } else if (WORKER_PACKAGES.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))))) {
        return true;
      }
    }
    return false;
  }
}
