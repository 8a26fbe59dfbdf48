package io.defcon.host;

import io.defcon.Label;
import java.time.Instant;

/**
 * The state of a {@link StatefulUnit} at one moment. Immutable. It can be restored any number of
 * times, in any unit whose input label its own can flow to. It holds no privilege.
 */
public interface Snapshot {
  /** The unit's input label when it was taken. */
  Label label();

  /** The frozen value that the unit gave. It is as secret as the label says. */
  Object state();

  /** When it was taken, by the runtime's clock. */
  Instant time();
}
