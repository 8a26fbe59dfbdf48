package io.defcon;

/** A unit with a thread of its own, which asks for events with {@link PullContext#getEvent}. */
public interface PullUnit extends Unit {
  /**
   * Runs before {@link #run}, on a worker. The context is a {@link PullContext}. Subscribe here to
   * be sure of every event that is published after the deployment.
   */
  @Override
  default void start(UnitContext context) throws Exception {}

  /** The unit's main loop. The unit stops when this returns, and fails if it throws. */
  void run(PullContext context) throws Exception;
}
