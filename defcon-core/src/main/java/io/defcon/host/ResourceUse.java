package io.defcon.host;

import java.time.Duration;

/**
 * What a deployment, a port or a whole runtime has used, at one moment. Time and allocation are
 * estimated from samples, 250 a second, unless {@link Defcon.Builder#measureUsage} is set.
 */
public interface ResourceUse {
  /** Processor time of callbacks, and of matching filters. */
  Duration cpuTime();

  /** What those have allocated. */
  long allocatedBytes();

  /** Events waiting now: for its worker or the fullest, and in mailboxes. */
  long backlog();

  /** About how much of the heap those take. */
  long backlogBytes();
}
