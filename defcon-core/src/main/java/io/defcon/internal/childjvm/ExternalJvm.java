package io.defcon.internal.childjvm;

/**
 * Another JVM, which runs the sandboxed code of some deployments. Their labels, privileges and
 * subscriptions stay here, each unit's with a {@link StandIn}. Thread-safe.
 */
public interface ExternalJvm {
  /** Keeps the JVM, once it runs, until this tenant has left. */
  void enter(Object tenant);

  /** The last to leave ends the JVM. */
  void leave(Object tenant);

  /**
   * Waits until the JVM runs and has a class's jar.
   *
   * @throws IllegalStateException if that fails
   */
  void prepare(Class<?> type);

  /** Begins the same on another thread, and says whether it has ended, well or not. */
  boolean isPrepared(Class<?> type);

  /** Makes a unit that passes each callback to an object of this class over there. */
  StandIn standIn(Class<?> type, StandInSupport support);
}
