package io.defcon.internal.dispatch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says that an event has a new state. */
record Release(
    Envelope event, int revision, Role role, @Nullable Cause cause, @Nullable Instant time)
    implements Message {}
