package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class OptionalTest extends Feature {
  @Test
  void optionalsChain() throws Exception {
    assertUnchanged(
        "",
        """
        say(Optional.of(1).map(n -> n + 1).filter(n -> n > 1).flatMap(Optional::of), Optional.empty().or(() -> Optional.of("b")).stream().count());
        say(tried(() -> Optional.empty().orElseThrow()), OptionalInt.of(2).orElse(0), OptionalDouble.empty(), Objects.requireNonNullElse(null, 3));
        """);
  }
}
