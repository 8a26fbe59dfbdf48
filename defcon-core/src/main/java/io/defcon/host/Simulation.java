package io.defcon.host;

import java.time.Duration;
import java.time.Instant;

/**
 * The same dispatcher on the caller's thread, with a virtual clock. The same inputs and seed give
 * the same run. The methods that run it throw {@link IllegalStateException} inside a callback.
 */
public interface Simulation extends Defcon {
  /** Runs the queue of starts, events and releases until it is empty. No timer fires. */
  void run();

  /** The virtual time. */
  Instant now();

  /** As {@link #advanceTo}, counting from now. */
  void advance(Duration by);

  /**
   * Runs the queue, then each timer that falls due up to and including {@code time}.
   *
   * @throws IllegalArgumentException if that is in the past, or over 292 years from the start
   */
  void advanceTo(Instant time);
}
