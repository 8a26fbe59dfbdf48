package io.defcon;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A unit's only way to the outside. Call it from the unit's own callbacks: on another thread it
 * throws {@link IllegalStateException}. Once the unit has ended, calls have no effect.
 */
public interface UnitContext {
  /**
   * A frozen value from the unit's spec. Numbers convert between types when nothing is lost.
   *
   * @throws java.util.NoSuchElementException if the spec has no such key
   * @throws ClassCastException if the value cannot be given as that type
   */
  <T> T config(String key, Class<T> type);

  /** Makes a tag, with all four privileges over it. Only the host can see the name. */
  Tag createTag(String name);

  /** A part is visible to this unit when its label can flow to this one. */
  Label inputLabel();

  /** Everything this unit writes is joined with this label. */
  Label outputLabel();

  /** Whether the unit holds the privilege now. */
  boolean holds(Tag tag, Privilege privilege);

  /** Gives up a privilege. The labels stay as they are. */
  void dropPrivilege(Tag tag, Privilege privilege);

  /**
   * Changes the output label.
   *
   * @throws PrivilegeException without {@code ADD} to add, or {@code REMOVE} to remove
   */
  void changeOutLabel(LabelChange change, Tag tag);

  /**
   * Changes both labels.
   *
   * @throws PrivilegeException without {@code ADD} to add, or {@code REMOVE} to remove
   * @throws IllegalStateException in a managed instance, whose input label is fixed
   */
  void changeInOutLabel(LabelChange change, Tag tag);

  /**
   * Changes the input label alone.
   *
   * @throws PrivilegeException without both {@code ADD} and {@code REMOVE}
   * @throws IllegalStateException in a managed instance, whose input label is fixed
   */
  void changeInLabel(LabelChange change, Tag tag);

  /** A new event without parts. */
  Event createEvent();

  /**
   * A new event with all the parts of another, unseen ones and carried privileges too. Each part's
   * label is joined with {@code label} and the output label.
   */
  Event cloneEvent(Event event, Label label);

  /**
   * Sends an event, joining each part's label with the output label as it is now. Never blocks and
   * says nothing of receivers. The event is read-only afterwards.
   *
   * @throws IllegalStateException if the event was received, or is published already
   * @throws IllegalArgumentException if the event is not this unit's
   */
  void publish(Event event);

  /**
   * Makes the changes to a received event known now, without waiting for the handler to return.
   *
   * @throws IllegalStateException if the event was not received
   */
  void release(Event event);

  /** Calls the handler for each event whose visible parts match. */
  Subscription subscribe(Filter filter, EventHandler handler);

  /** As {@link #subscribe(Filter, EventHandler)}, with options. */
  Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler);

  /**
   * Hands each matching event to an instance of a {@link ManagedUnit} that is just secret enough to
   * see the match. This unit stays uncontaminated, and hears nothing of it.
   *
   * @throws PrivilegeException if the spec grants what this unit may not pass on
   */
  Subscription subscribeManaged(Filter filter, UnitSpec spec);

  /** As {@link #subscribeManaged(Filter, UnitSpec)}, with options. */
  Subscription subscribeManaged(Filter filter, SubscriptionOptions options, UnitSpec spec);

  /**
   * Starts a child, which inherits this unit's contamination and outlives it.
   *
   * @throws PrivilegeException if the spec reads or grants more than this unit may pass on
   */
  void instantiateUnit(UnitSpec spec);

  /** The wall clock, or the virtual clock in a simulation. */
  Instant now();

  /** Runs the task once, after the delay. A negative delay counts as none. */
  Scheduled schedule(Duration delay, Task task);

  /**
   * Leaves a value for the object that takes this unit's place, if the host replaces or restarts
   * it. It is frozen or copied as in an event, and the last one counts. Only a deployed unit can
   * have a successor.
   */
  void handOver(Object value);

  /**
   * The last value that a predecessor handed over, or the snapshot that this unit was started from,
   * converted as by {@link #config}.
   */
  <T> Optional<T> handedOver(Class<T> type);

  /**
   * Calls a service of the host's, and waits for its reply, which is converted as by {@link
   * #config}. The request is frozen or copied as in an event. The gate's work counts against this
   * callback's limits.
   *
   * @throws PrivilegeException if the output label cannot flow to the gate's request label, or its
   *     reply label to the input label
   * @throws GateException if there is no such gate, or it refuses or fails
   */
  <T> T call(String gate, Object request, Class<T> replyType);

  /** Writes a line that only the host can read. */
  void log(String message);

  /** Stops this unit when the current callback returns. */
  void stop();
}
