package io.defcon;

/**
 * A piece of event-processing code with its own labels and privileges.
 *
 * <p>An implementation needs a public constructor without arguments. The runtime runs one of its
 * callbacks at a time, so it needs no locks.
 */
public interface Unit {
  /** Runs once, before any other callback. An exception from here fails the unit. */
  void start(UnitContext context) throws Exception;

  /** Runs once when the unit stops, and may still publish. It does not run for a failed unit. */
  default void onStop() throws Exception {}
}
