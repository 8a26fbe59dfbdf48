package io.defcon.internal.unit;

import io.defcon.Privilege;
import io.defcon.Tag;
import org.jspecify.annotations.Nullable;

/** What a family's deployed unit, its root, needs of whatever restarts and replaces it. */
public interface RootLifecycle {
  /** Any thread. Whether every exception fails the unit. */
  boolean isStrict();

  /** Any thread. Whether a failure leads to a restart. */
  boolean restarts();

  /** Any thread. The running version, if it is stateful. */
  @Nullable CheckedSpec stateful();

  /** The unit's thread. Whether a successor waits for the state of the unit that is stopping. */
  boolean wantsState();

  /** The unit's thread. Keeps a value or a snapshot for a successor. */
  void handOver(Object value);

  /** The unit's thread. It has dropped a privilege. */
  void dropped(Tag tag, Privilege privilege);

  /** The worker. A successor has made its first subscriptions, and is to get what was held. */
  void release(UnitInstance unit);
}
