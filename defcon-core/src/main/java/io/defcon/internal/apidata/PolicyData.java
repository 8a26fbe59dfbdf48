package io.defcon.internal.apidata;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a {@code FailurePolicy}.
 *
 * @param strict whether any exception fails the unit
 * @param backoff how long it waits to be restarted, if it is
 */
public record PolicyData(boolean strict, @Nullable Backoff backoff) {
  /** The default. */
  public static final PolicyData GO_ON = new PolicyData(false, null);

  /** The bounds of a wait that doubles. */
  public record Backoff(Duration first, Duration longest) {}
}
