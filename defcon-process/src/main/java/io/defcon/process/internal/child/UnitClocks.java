package io.defcon.process.internal.child;

import io.defcon.formats.bytes.WireException;
import io.defcon.process.internal.wire.WireMessage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A unit's clocks, which the parent sets at each callback. */
final class UnitClocks {
  private @Nullable Instant simulated;
  private long nanos;
  private long setAt;
  private long latest = Long.MIN_VALUE;

  void set(WireMessage from) throws WireException {
    simulated = from.maybe(Instant.class);
    nanos = from.take(Long.class);
    setAt = System.nanoTime();
  }

  Instant now() {
    return simulated != null ? simulated : Instant.now();
  }

  long nanoTime() {
    latest = Math.max(latest, simulated != null ? nanos : nanos + System.nanoTime() - setAt);
    return latest;
  }
}
