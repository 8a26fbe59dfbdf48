package io.defcon.node.internal.encoding;

import io.defcon.formats.bytes.In;
import io.defcon.formats.bytes.Out;
import java.time.Instant;

/** A certificate's end, in whole seconds from 1970 to the year 9999. */
public final class Expiry {
  private static final long LAST = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

  private Expiry() {}

  public static void write(Out out, Instant expiry) {
    out.fixed(Math.max(0, Math.min(LAST, expiry.getEpochSecond())));
  }

  public static Instant read(In in) {
    long seconds = in.fixed();
    if (seconds < 0 || seconds > LAST) {
      throw new IllegalArgumentException("the expiry is no date");
    }
    return Instant.ofEpochSecond(seconds);
  }
}
