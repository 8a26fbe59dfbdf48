package io.defcon.process.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.util.List;

/** A message is refused, or its values are frozen and survive another trip. */
public final class WireFuzzer {
  private WireFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Message message;
    try {
      message = Tape.decode(Tape.framed(input));
    } catch (WireException e) {
      return;
    }
    List<Object> values = Tape.values(message);
    assertThat(
            values.stream()
                .allMatch(value -> value == null || TransferAccess.freeze(value) == value))
        .isTrue();
    // Bytes are compared, since a value with shared structure can be endless to compare.
    byte[] once = Tape.encode(message.kind(), message.number(), values);
    assertThat(Tape.encode(message.kind(), message.number(), Tape.values(Tape.decode(once))))
        .isEqualTo(once);
  }
}
