package io.defcon.internal.message;

import io.defcon.internal.flow.EventParts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A published event or a release, on its way to the workers. */
public sealed interface WorkerMessage permits Envelope, ReleaseMessage {
  /** What it carries. */
  EventParts state();

  /** Who sent it. */
  SenderRole role();

  /** What led to it, or null if it came from outside. */
  @Nullable CauseChain cause();

  /** When it was sent, if a tap was open then. */
  @Nullable Instant time();
}
