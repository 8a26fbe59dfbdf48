package io.defcon.internal.sandbox;

import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;

/** A thread of a runtime. It finds its current unit by a field, where others need a look-up. */
public final class UnitThread extends Thread {
  /** Room for the default limit on frames even if they are large. Only what is used is resident. */
  private static final long STACK_BYTES = 8L << 20;

  private static final ThreadLocal<CallbackSlot> OTHER_THREADS =
      ThreadLocal.withInitial(() -> new CallbackSlot(currentThread()));

  private final CallbackSlot slot = new CallbackSlot(this);
  private final Object runtime;

  /** Makes a daemon thread that belongs to {@code runtime}. */
  public UnitThread(Object runtime, String name, Runnable body) {
    super(null, body, name, STACK_BYTES, false);
    this.runtime = runtime;
    setDaemon(true);
  }

  /**
   * The same, on a stack that may have a unit's frames. Up to JDK 23 it would keep their jar alive.
   */
  @SuppressWarnings("removal")
  public static UnitThread apartFromCaller(Object runtime, String name, Runnable body) {
    return java.security.AccessController.doPrivileged(
        (PrivilegedAction<UnitThread>) () -> new UnitThread(runtime, name, body));
  }

  /** Runs a task on a new one, and waits for it. The watchdog holds no unit to blame for that. */
  public static void runAndWait(Object runtime, String name, Runnable task) {
    CompletableFuture.runAsync(task, body -> new UnitThread(runtime, name, body).start()).join();
  }

  /** The calling thread's slot. */
  public static CallbackSlot slot() {
    return currentThread() instanceof UnitThread thread ? thread.slot : OTHER_THREADS.get();
  }

  /** Whether the calling thread belongs to {@code runtime}. */
  public static boolean belongsTo(Object runtime) {
    return currentThread() instanceof UnitThread thread && thread.runtime == runtime;
  }

  /** Whether nobody waits for a thread any more. */
  public static boolean isGivenUp(Thread thread) {
    return thread instanceof UnitThread own && own.slot.isGivenUp();
  }
}
