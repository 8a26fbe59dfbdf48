package io.defcon;

/** A unit that serves a {@linkplain UnitContext#subscribeManaged managed subscription}. */
public interface ManagedUnit extends Unit {
  /** Handles an event that the subscription routed to this instance. */
  void onEvent(Event event) throws Exception;
}
