package io.defcon;

/**
 * A unit whose state the host can snapshot. A later object finds that state in {@link
 * UnitContext#handedOver}: after a rollback, a restart or a replacement, or when it starts warm.
 */
public interface StatefulUnit extends Unit {
  /**
   * The state as a value, which is frozen or copied as in an event. It is called as a callback of a
   * deployed unit, when the host asks and before the unit is replaced.
   */
  Object snapshot() throws Exception;
}
