package io.defcon.internal.dispatch;

import io.defcon.internal.flow.Parts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says that an event has a new state. */
record Release(Parts state, Role role, @Nullable Cause cause, @Nullable Instant time)
    implements Message {}
