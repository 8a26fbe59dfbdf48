package io.defcon.formats.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.util.List;

/** Bytes are refused, or their values are frozen and survive another trip. */
public final class ValueFuzzer {
  private ValueFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    List<Object> values;
    try {
      values = FixedReferences.decode(input);
    } catch (WireException e) {
      return;
    }
    assertThat(
            values.stream()
                .allMatch(value -> value == null || TransferAccess.freeze(value) == value))
        .isTrue();
    // Bytes are compared, since a value with shared structure can be endless to compare.
    byte[] once = FixedReferences.encode(values);
    assertThat(FixedReferences.encode(FixedReferences.decode(once))).isEqualTo(once);
  }
}
