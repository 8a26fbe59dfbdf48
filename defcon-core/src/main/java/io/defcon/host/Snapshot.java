package io.defcon.host;

import io.defcon.Label;
import java.time.Instant;

/**
 * The state of a {@link io.defcon.StatefulUnit} at one moment. Immutable. It can be restored any
 * number of times, in a unit whose input label its own can flow to. Outside its own deployment, the
 * output label that it was taken at must also flow to that unit's input or output label. It holds
 * no privilege.
 */
public interface Snapshot {
  /** The unit's input label when it was taken. */
  Label label();

  /** The frozen value that the unit gave. It is as secret as the label says. */
  Object state();

  /** When it was taken, by the runtime's clock. */
  Instant time();
}
