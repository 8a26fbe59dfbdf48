package io.defcon.process.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.util.List;

/** A message is refused, or its values are frozen and survive another trip. */
public final class WireFuzzer {
  private WireFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    WireMessage message;
    try {
      message = MemoryPipe.decode(MemoryPipe.framed(input));
    } catch (WireException e) {
      return;
    }
    List<Object> values = MemoryPipe.values(message);
    assertThat(values.stream().allMatch(value -> value == null || TransferAccess.freeze(value) == value))
        .isTrue();
    // Bytes are compared, since a value with shared structure can be endless to compare.
    byte[] once = MemoryPipe.encode(message.kind(), message.number(), values);
    assertThat(
            MemoryPipe.encode(
                message.kind(), message.number(), MemoryPipe.values(MemoryPipe.decode(once))))
        .isEqualTo(once);
  }
}
