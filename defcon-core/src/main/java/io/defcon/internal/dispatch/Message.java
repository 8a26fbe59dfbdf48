package io.defcon.internal.dispatch;

import io.defcon.internal.flow.Parts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A published event or a release, on its way to the workers. */
public sealed interface Message permits Envelope, Release {
  /** What it carries. */
  Parts state();

  /** Who sent it. */
  Role role();

  /** What led to it, or null if it came from outside. */
  @Nullable Cause cause();

  /** When it was sent, if a tap was open then. */
  @Nullable Instant time();
}
