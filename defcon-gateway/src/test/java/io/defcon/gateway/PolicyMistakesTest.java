package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.defcon.Filter;
import io.defcon.gateway.internal.policy.PolicyMistakes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Policies that would hide nothing. In selectors, a backquote stands for a double quote. */
@Tag("slow")
class PolicyMistakesTest extends Fleet {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id = `truck-7`",
        "id=truck-7",
        "id =\u2003truck7",
        "n = 1 OR id <> trueish",
        "value > `50000`",
        "value >= `1.5`",
        "value BETWEEN `1` AND 9",
        "value NOT BETWEEN 1 AND `9`",
        "'id' = 'truck-7'",
        "'id' = `truck-7`",
        "n = 1 AND 'id' <> 7",
        "'value' > 5",
        "'id' IN ('a')",
        "'id' NOT LIKE 'a%'",
        "value > '5'",
        "day BETWEEN '2026-01-01' AND '2026-12-31'",
        "customer-id = 'acme'",
        "cargo.line-2 = 'x'",
        "day = 2026-12-29",
        "day = 29/12/2026",
        "`cargo.kind` = 'tea'"
      })
  void aSelectorWithALikelyMistakeIsRefused(String selector) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Policy.ofSelector(selector.replace('`', '"'), "for-a"))
        .withMessageContaining("selector");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUE",
        "a = (b)",
        "a > (`b c`)",
        "a = 'x = y''s' AND b = 'truck-7' OR c <> 'a-b'",
        "'x' = a",
        "'x' = (`a b`)",
        "a <= b AND `c = d` = true",
        "a = 'x' AND `customer-id` = 7",
        "a - b > -1 AND c=-2 AND d BETWEEN -5 AND -1.5e-3 AND `e f` < 1e+6",
        "a/100 > .5 AND b < 2.",
        "a BETWEEN low AND high AND `b c` = 'x'",
        "a LIKE 'x!%' ESCAPE '!' AND NOT b IN ('x', 'y') AND c IS NOT NULL",
        "`the cargo`.kind = 'tea' AND a.`b.c` = 1 AND stops.0.city = 'Ulm'"
      })
  void oneWithoutIsTakenAsWritten(String written) {
    String selector = written.replace('`', '"');

    assertThat(Policy.ofSelector(selector, "for-a").rule.filter)
        .hasToString(Filter.parse(selector).toString());
  }

  @Test
  void theLongestSelectorsAreChecked() {
    for (String start :
        List.of("a" + ".a".repeat(30_000), "'" + "''".repeat(30_000) + "' = a OR a")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> PolicyMistakes.checkSelector(start + " = b"))
          .withMessageContaining("two fields");
    }
  }

  @Test
  void aPathInAnotherSyntaxIsRefusedAsAFieldAndAsAKey() throws IOException {
    start();
    String mistaken =
        "stops[0].at|stops[-1]|stops[0:2].at|a['b']|cargo.*|*|price_*|/cargo|$.cargo|\\`a b\\`|'cargo'"
            + "|.cargo|cargo.|a..b|cargo, value| cargo";

    for (String path : mistaken.split("\\|")) {
      forms(path).forEach(body -> fleet.put("/v1/policies/p", body).problem(400, "plain keys"));
    }
    fleet
        .put("/v1/policies", "{`policies`: {`p`: {`audience`: `for-a`, `selector`: `a-b = 1`}}}")
        .problem(400, "double quotes");

    assertThat(fleet.get("/v1/policies").body()).isEqualTo("{\"policies\":{}}");
    for (String path : List.of("customer-id", "size [m]", "driver's name", "$ref", "stops.0.at")) {
      forms(path)
          .forEach(body -> assertThat(fleet.put("/v1/policies/p", body).status()).isIn(200, 201));
    }
  }

  private static Stream<String> forms(String path) {
    return Stream.of(
            "{`audience`: `for-a`, `constraints`: [], `fields`: [`%s`]}",
            "{`audience`: `for-a`, `constraints`: [{`key`: `%s`, `op`: `exists`}]}",
            "[{`key`: `group`, `op`: `eq`, `val`: `for-a`}, {`key`: `%s`, `op`: `exists`}]")
        .map(form -> form.formatted(path));
  }

  @Test
  void aStoredPolicyOpensWhateverIsRefusedNow() throws IOException {
    start();
    fleet.put("/v1/policies/p", "{`audience`: `for-a`, `selector`: `a = (b)`}").expect(201);
    gateway.close();
    Path file = folder.resolve("state/policies-5eb2ce291c7d227dd684ec83f9ddc057.json");
    Files.writeString(file, Files.readString(file).replace("(b)", "b"));

    start();

    assertThat(fleet.get("/v1/policies/p").expect(200).body()).contains("a = b");
  }
}
