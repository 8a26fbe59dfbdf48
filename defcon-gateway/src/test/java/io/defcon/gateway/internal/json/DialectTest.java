package io.defcon.gateway.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Tag;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.host.Defcon;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Where the gateway's JSON differs from the command's, whose module has a test of this name. */
class DialectTest {
  private static final LimitValues LIMITS = new LimitValues(Map.of());

  record Stop(String city) {}

  private static Map<String, Object> event(String json) {
    return BodyParser.events(UTF_8.encode(json.replace('`', '"')), false, LIMITS).get(0);
  }

  private static String written(Object value) {
    return new String(GatewayJson.write(value), UTF_8).replace('"', '`');
  }

  @Test
  void aDollarMeansNothing() {
    Map<String, Object> event = event("{`$$a`:{`$tag`:`t`}}");

    assertThat(event).isEqualTo(Map.of("$$a", Map.of("$tag", "t")));
    assertThat(written(event)).isEqualTo("{`$$a`:{`$tag`:`t`}}");
  }

  @Test
  void aNullIsLeftOutOfAnEventAndRefusedInARequest() {
    assertThat(event("{`a`:1,`b`:null}")).containsOnlyKeys("a");
    assertThatThrownBy(() -> BodyParser.request(UTF_8.encode("{\"b\":null}"), LIMITS))
        .hasMessageStartingWith("The value at '/b' is null");
  }

  @Test
  void aKeyHas1024CharactersAndANumber1000DigitsBesideItsExponent() {
    assertThat(event("{`" + "k".repeat(1_024) + "`:" + "9".repeat(1_000) + "e5}")).hasSize(1);
    assertThatThrownBy(() -> event("{`" + "k".repeat(1_025) + "`:1}"))
        .hasMessageContaining("over 1,024 characters");
  }

  @Test
  void aRecordIsAnObjectAConstantItsNameAndATagText() {
    try (Defcon defcon = Defcon.builder().build()) {
      Tag tag = defcon.createTag("t");

      assertThat(written(List.of(new Stop("Ulm"), ChronoUnit.DAYS, tag)))
          .isEqualTo("[{`city`:`Ulm`},`DAYS`,`" + tag + "`]");
    }
  }

  @Test
  void onlyWhatJsonRequiresIsEscaped() {
    assertThat(written("\n\u007f\u200b😀")).isEqualTo("`\\n\u007f\u200b😀`");
  }

  @Test
  void aNumberOf20000DigitsIsNotWritten() {
    assertThatThrownBy(() -> written(BigInteger.TEN.pow(20_000)))
        .hasRootCauseMessage("It holds a number of some 20,000 digits or more.");
  }
}
