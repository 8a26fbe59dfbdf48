package io.defcon.host;

import java.time.Duration;

/**
 * What the ports of one name have used, at one moment. Time and allocation are estimated from
 * samples.
 */
public interface PortUsage {
  /** Processor time of their handlers, and of matching filters. */
  Duration cpuTime();

  /** What those have allocated. */
  long allocatedBytes();

  /** Events waiting now: for their worker, and in mailboxes. */
  long backlog();

  /** About how much of the heap those take. */
  long backlogBytes();
}
