package io.defcon.demo.market;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PairTest {
  @Test
  void aSymbolMayHaveASlash() {
    assertThat(Pair.parse("eur/usd/GBP/USD", List.of("EUR/USD", "GBP/USD")))
        .isEqualTo(new Pair("EUR/USD", "GBP/USD"));
  }
}
