package io.defcon.host;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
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

  /**
   * Totals at one moment, for a deployment with all its descendants or for a runtime. The counts
   * are exact while the runtime is idle.
   */
  interface Counters {
    /** Events handed to a unit. */
    long deliveries();

    /** Calls of {@code publish}. */
    long published();

    /** Exceptions that left a callback. */
    long exceptions();

    /** Children and managed instances that were ever admitted. */
    long descendantsStarted();

    /** Units that have failed. */
    long failures();

    /** Events waiting now: for the deployment's worker or the fullest, and in mailboxes. */
    long backlog();

    /** About how much of the heap those take. */
    long backlogBytes();

    /**
     * Processor time of callbacks and filters. It is sampled, without {@link
     * Defcon.Builder#measureUsage}.
     */
    Duration cpuTime();

    /** What those have allocated, counted in the same way. */
    long allocatedBytes();

    /** About how much memory its sandboxed units kept in this JVM when they were last weighed. */
    long keptBytes();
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

  /** Why the unit and its descendants would get an event of a port's, published or not. */
  Explanation explain(Event event);

  /** The same for an event that a tap has seen, such as another unit's. */
  Explanation explain(Tap.Observation event);

  /**
   * Puts a new object in the unit's place between two events, so that each goes to exactly one of
   * them: those that ports published before this call go to the old one, unless this is the unit's
   * own worker. The old one's {@code onStop} runs, and its subscriptions and timers end. The new
   * one starts with its labels and privileges, and what it {@linkplain UnitContext#handOver handed
   * over}. Descendants stay. A unit that has stopped or failed can be replaced too.
   *
   * <p>The spec gives the class and config, perhaps another failure policy, and grants that no
   * earlier spec gave. Waits for the new {@code start} up to {@link Limit#DRAIN_TIME}, except on a
   * runtime thread. If that fails, the old version goes on, having missed no event.
   *
   * @throws IllegalArgumentException if the spec has other labels or limits than the deployed one,
   *     or its class is not sandboxed though that one had to be
   * @throws IllegalStateException if the whole deployment has been ended, or if the new version
   *     failed in its start and the old one goes on
   */
  void replace(UnitSpec spec);

  /**
   * The same, with the new object starting from a snapshot.
   *
   * @throws IllegalArgumentException also if the snapshot's label cannot flow to the unit's input
   */
  void replace(UnitSpec spec, Snapshot from);

  /**
   * Replaces a {@link io.defcon.StatefulUnit} with a new object of its class and config, which
   * starts from the snapshot. Labels and privileges stay as they are now, and so do descendants and
   * whatever has been published. A unit that has stopped or failed starts again.
   *
   * @throws IllegalArgumentException if the snapshot's label cannot flow to the unit's input
   * @throws IllegalStateException if the unit is not stateful, or the whole deployment has ended
   */
  void rollback(Snapshot to);

  /**
   * Asks a {@link io.defcon.StatefulUnit} for its state, after the events that were published
   * before this call. A later restart begins from it. A simulation runs its queue that far.
   *
   * @throws IllegalStateException if the unit is not stateful or not running, if it throws or does
   *     not answer within {@link Limit#DRAIN_TIME}, or on a runtime thread
   */
  Snapshot snapshot();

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
