package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.BodyParser;
import io.defcon.gateway.internal.json.GatewayJson;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BodyFuzzerTest {
  @Test
  void theSeedsGetThroughEveryStep() throws Exception {
    try (Stream<Path> seeds = Files.list(Path.of("../config/evidence/seeds/Body"))) {
      for (Path seed : seeds.toList()) {
        BodyFuzzer.fuzzerTestOneInput(Files.readAllBytes(seed));
      }
    }

    assertThat(BodyFuzzer.ROUND_TRIPS).hasValueGreaterThan(2);
  }

  /** Each of these grows as it is written, to 1,000 digits and more. */
  @Test
  void aPolicyWithTheLongestNumbersCanBeReadBack() throws Exception {
    for (String number :
        List.of(
            "9".repeat(999) + "e5",
            "9".repeat(990) + "e999",
            "0.000" + "9".repeat(995),
            "9".repeat(1_000))) {
      Object read = BodyParser.request(UTF_8.encode(number), new LimitValues(Map.of()));

      assertThat(BodyParser.request(ByteBuffer.wrap(GatewayJson.write(read)), LimitValues.widest()))
          .isEqualTo(read);
    }
  }
}
