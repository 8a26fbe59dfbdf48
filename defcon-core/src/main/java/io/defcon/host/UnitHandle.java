package io.defcon.host;

import io.defcon.Label;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The host's hold on one deployment: a unit and all its descendants. Thread-safe. */
public interface UnitHandle {
  /** Where a unit is in its life. */
  enum State {
    STARTING,
    RUNNING,
    STOPPED,
    FAILED
  }

  /** Totals for a deployment and all its descendants. Exact while the runtime is idle. */
  interface Counters {
    /** Events handed to a unit. */
    long deliveries();

    /** Calls of {@code publish}. */
    long published();

    /** Exceptions that left a callback. */
    long exceptions();

    /** Children and managed instances that were ever admitted. */
    long descendantsStarted();
  }

  /** The name given at deployment. */
  String name();

  /** The state of the deployed unit itself. Its descendants may outlive it. */
  State state();

  /** Why the unit failed, if it did. */
  Optional<Throwable> failure();

  /** The unit's input label. */
  Label inputLabel();

  /** The unit's output label. */
  Label outputLabel();

  /** The live children and instances, at any depth, oldest first. */
  List<UnitInfo> descendants();

  /** The totals so far. */
  Counters counters();

  /**
   * Waits for {@code start} to end. A simulation runs its queue that far.
   *
   * @return whether it returned normally, in time
   * @throws IllegalStateException on a runtime thread
   */
  boolean awaitStarted(Duration timeout);

  /**
   * Stops the unit and all its descendants; events that are still waiting do not reach them. Waits
   * for that up to {@link Limit#DRAIN_TIME}, except on a runtime thread.
   */
  void undeploy();
}
