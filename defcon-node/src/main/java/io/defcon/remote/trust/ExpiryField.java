package io.defcon.remote.trust;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import java.time.Instant;

/** A certificate's end, in whole seconds from 1970 to the year 9999. */
final class ExpiryField {
  private static final long LAST = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

  private ExpiryField() {}

  static void write(ByteWriter out, Instant expiry) {
    out.fixed(Math.max(0, Math.min(LAST, expiry.getEpochSecond())));
  }

  static Instant read(ByteReader in) {
    long seconds = in.fixed();
    if (seconds < 0 || seconds > LAST) {
      throw new IllegalArgumentException("the expiry is no date");
    }
    return Instant.ofEpochSecond(seconds);
  }
}
