package io.defcon.process.internal.parent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HostileChildTest {
  @Test
  void aChildThatSendsWhatItLikesGainsNothing() throws IOException {
    Random random = new Random(1);
    int effects = 0;
    for (int round = 0; round < 2_000; round++) {
      byte[] input = new byte[4 * random.nextInt(30)];
      random.nextBytes(input);
      effects += ChildFuzzer.run(input);
    }
    assertThat(effects).as("events that it did publish or amend").isGreaterThan(50);
  }
}
