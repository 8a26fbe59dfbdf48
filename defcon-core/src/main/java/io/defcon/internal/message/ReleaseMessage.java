package io.defcon.internal.message;

import io.defcon.internal.flow.EventParts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says that an event has a new state. */
public record ReleaseMessage(
    EventParts state, SenderRole role, @Nullable CauseChain cause, @Nullable Instant time)
    implements WorkerMessage {}
