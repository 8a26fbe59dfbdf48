package io.defcon;

/** Receives the events of one subscription. */
@FunctionalInterface
public interface EventHandler {
  /** Changes to the event are released when this returns, and dropped if it throws. */
  void onEvent(Event event) throws Exception;
}
