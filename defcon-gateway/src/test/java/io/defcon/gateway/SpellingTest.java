package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Filter;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A policy and an event that spell a key differently. */
class SpellingTest extends Fleet {
  private void install(String name, String audience, String selector, String... fields) {
    Peer.Reply reply =
        fleet.put(
            "/v1/policies/" + name,
            "{`audience`: `%s`, `selector`: `%s`%s}"
                .formatted(
                    audience,
                    selector,
                    fields.length == 0
                        ? ""
                        : ", `fields`: [`" + String.join("`, `", fields) + "`]"));
    assertThat(reply.status()).as(reply.body()).isIn(200, 201);
  }

  private void assertRefused(String event, String detail) {
    JsonNode problem = fleet.post("/v1/events", "[{`n`: 0}, " + event + "]").problem(400, detail);
    assertThat(problem.get("policy").asText()).as(event).isEqualTo("p");
    assertThat(problem.get("index").asInt()).as(event).isEqualTo(1);
  }

  @Test
  void anEventWithAFieldThatIsNearlyAHiddenPathIsRefused() throws IOException {
    startOpen(builder());
    Feed feed = a.watch("TRUE");

    for (List<String> pair :
        List.of(
            List.of("cargo", "{`Cargo`: 1}"),
            List.of("cargo", "{`cargo`: 1, `CARGO`: 1}"),
            List.of("cargo", "{`cargo `: 1}"),
            List.of("cargo", "{`Cargo.value`: 1}"),
            List.of("cargo", "{`ｃａｒｇｏ`: 1}"),
            List.of("unit_price", "{`unitPrice`: 1}"),
            List.of("unitPrice", "{`unit-price`: 1}"),
            List.of("cargo_value", "{`cargo`: {`value`: 1}}"),
            List.of("cargo.value", "{`cargoValue`: 1}"),
            List.of("cargo.value", "{`cargo`: {`Value`: 1}}"),
            List.of("cargo.value", "{`Cargo`: {`value`: 1}}"),
            List.of("cargo/value", "{`cargo`: {`value`: 1}}"),
            List.of("stops.0.price", "{`Stops`: [{`price`: 1}]}"),
            List.of("stops.price", "{`Stops`: [{}, {`price`: 1}]}"),
            List.of("straße", "{`STRASSE`: 1}"),
            List.of("caf\u00e9", "{`cafe\u0301`: 1}"))) {
      install("p", "for-customs", "TRUE", pair.get(0));
      assertRefused(pair.get(1), "hides '" + pair.get(0) + "'");
    }

    assertThat(allEventsOf(feed)).isEmpty();
  }

  @Test
  void aSecondPolicyThatIsSpeltRightDoesNotExcuseTheFirst() throws IOException {
    startOpen(builder());
    install("p", "for-customs", "TRUE", "Cargo");
    install("q", "for-a", "TRUE", "cargo");

    assertRefused("{`cargo`: 1}", "has 'cargo'");
    publish("{`cargo`: 1, `Cargo`: 2}");
  }

  @Test
  void aNearMissThatCouldShowNothingOrIsNamedOnPurposeGoesThrough() throws IOException {
    startOpen(builder());
    install("p", "for-customs", "n = 1", "id", "stops.price", "cargo", "cargo.value", "€");
    install("shown", "public", "TRUE", "_id");
    Feed feed = a.watch("TRUE");

    publish("{`n`: 1, `id`: 1, `_id`: 2, `stops`: [{`Price`: 1}], `cargo`: {`Value`: 1}, `£`: 3}");
    publish("{`n`: 2, `ID`: 1}");

    assertThat(allEventsOf(feed)).containsExactly("{`n`:1,`_id`:2,`£`:3}", "{`n`:2,`ID`:1}");
  }

  @Test
  void anEventThatAConditionMissesOnlyByItsSpellingIsRefused() throws IOException {
    startOpen(builder());
    Feed feed = a.watch("TRUE");

    for (List<String> pair :
        List.of(
            List.of("truck_id = 7", "{`truckId`: 7}"),
            List.of("a = 1 AND b > 1", "{`A`: 1, `B`: 2}"),
            List.of("cargo.value * 2 > 5", "{`Cargo`: {`value`: 9}}"),
            List.of("secret IS NULL", "{`Secret`: true}"),
            List.of("stops.city = 'Ulm'", "{`stops`: [{`city`: `Ulm`}]}"),
            List.of("a.b.c = 1", "{`a`: {`b.c`: 1}}"))) {
      install("p", "for-customs", pair.get(0));
      assertRefused(pair.get(1), "policy tests");
    }
    fleet
        .put(
            "/v1/policies/p",
            "{`audience`: `for-b`, `constraints`: [{`key`: `id`, `op`: `eq`, `val`: 7}]}")
        .expect(200);
    assertRefused("{`ID`: 7}", "tests 'id'");
    publish("[{`ID`: 8}, {`id`: 8, `_id`: 7}]");
    install("p", "for-b", "id = 7 OR ID = 7");
    publish("{`ID`: 7}");

    assertThat(allEventsOf(feed)).containsExactly("{`ID`:8}", "{`id`:8,`_id`:7}");
  }

  @Test
  void nearMissesTakeMemoryInStepWithTheEvent() throws IOException {
    startOpen(builder());
    String stops = "[" + "{`b`:1},".repeat(50_000) + "{}]";
    install("p", "for-customs", "TRUE", "a.b");

    publish("{`a`: " + stops + "}");
    fleet.post("/v1/events", "{`a" + "_".repeat(200) + "`: " + stops + "}").problem(413, "'a.b'");
    install(
        "p",
        "for-customs",
        "TRUE",
        IntStream.range(0, 40).mapToObj(i -> "a.b" + "_".repeat(i)).toArray(String[]::new));
    fleet.post("/v1/events", "{`a`: " + stops + "}").problem(413, "too many fields");
  }

  @Test
  void aConditionThatMissesALongArrayIsNamedAsTheCause() throws IOException {
    startOpen(builder());
    install("p", "for-customs", "stops.city = 'Ulm'");
    String stop = "{`city`: `Bonn`},";

    publish("{`stops`: [" + stop.repeat(1_000) + "{}]}");
    assertRefused("{`stops`: [" + stop.repeat(1_000) + "{`city`: `Ulm`}]}", "tests 'stops.city'");
    assertRefused("{`stops`: [" + stop.repeat(1_100) + "{}]}", "too many such fields");
  }

  @Test
  void aPathMayEndInAKeyWithoutLetters() throws IOException {
    startOpen(builder());
    install("p", "for-customs", "TRUE", "price.€");
    Feed feed = a.watch("TRUE");

    publish("{`price`: {`€`: 9, `unit`: `kg`}}");
    assertRefused("{`price`: 9}", "hides 'price.€'");
    assertRefused("{`price`: {`EUR`: 9}}", "hides 'price.€'");
    assertRefused("{`Price`: {`€`: 9}}", "hides 'price.€'");

    assertThat(allEventsOf(feed)).containsExactly("{`price`:{`unit`:`kg`}}");
  }

  @Test
  void theHostsPoliciesAreHeldToTheSame() throws IOException {
    Policy hiding =
        Policy.of(Filter.eq("kind", "van"), "for-b").onlyFields(List.of("cargo", "lod"));
    start(
        builder()
            .client(
                "van",
                Client.in("trucks")
                    .certificate("CN=van")
                    .defaultAudience("public")
                    .policy(hiding)));
    Peer van = holder("van");

    van.post("/v1/events", "{`Kind`: `van`, `cargo`: 1}").problem(400, "operator has set");
    van.post("/v1/events", "{`kind`: `van`, `Cargo`: 1}").problem(400, "operator has set");
    van.post("/v1/events", "{`kind`: `van`, `cargo`: 1, `load`: 1}").expect(202);
    gateway.close();

    assertThat(notices)
        .last()
        .asString()
        .contains("'van' has matched 'lod' in a configured policy for 'for-b';");
  }

  @Test
  void aPathThatNeverMatchesIsToldToItsPublisherAndOnceToTheHost() throws IOException {
    startOpen(builder());
    install("p", "for-customs", "n = 1 OR trukc = 7", "cargo", "pirce\\u0007x", "stops.city");
    install("idle", "for-a", "n = 9");
    gateway.sweep(Instant.now());
    assertThat(notices).isEmpty();

    publish("[{`n`: 1, `cargo`: 1, `price`: 1}, {`n`: 1, `stops`: [{`city`: 1}]}]");
    gateway.sweep(Instant.now());
    gateway.sweep(Instant.now());

    assertThat(fleet.get("/v1/me").json().get("unmatched").toString().replace('"', '`'))
        .isEqualTo(
            "[{`policy`:`p`,`path`:`trukc`},{`policy`:`p`,`path`:`pirce\\u0007x`},{`policy`:`idle`}]");
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("matched 'trukc' in the policy 'p', 'pirce?x' in the policy 'p';");
    install("late", "for-a", "TRUE", "wieght");
    install("text", "for-a", "n = '1'", "n");
    publish("[" + "{`n`: 1},".repeat(99) + "{`n`: 1}]");
    assertThat(notices)
        .hasSize(2)
        .last()
        .asString()
        .contains("matched 'wieght' in the policy 'late', the policy 'text';");
    gateway.close();
    assertThat(notices).hasSize(3).last().asString().contains("matched the policy 'idle';");
  }

  @Test
  void anEmptyValueIsAnError() throws IOException {
    start();
    String constraint = "{`audience`: `for-a`, `constraints`: [{`key`: `id`, `op`: %s}]}";

    fleet.put("/v1/policies/p", constraint.formatted("`eq`, `val`: ``")).problem(400, "empty");
    fleet
        .put("/v1/policies/p", constraint.formatted("`in`, `val`: [1, ` `]"))
        .problem(400, "empty");
    fleet.put("/v1/policies/p", constraint.formatted("`eq`, `val`: null")).problem(400, "null");
    fleet.put("/v1/policies/p", "{`audience`: ``, `constraints`: []}").expect(403);
    fleet
        .put("/v1/policies/p", "{`audience`: `for-a`, `constraints`: [], `fields`: [``]}")
        .expect(400);
    fleet.with("If-Match", "").put("/v1/policies", "{`policies`: {}}").expect(412);
    a.get("/v1/events?selector=TRUE&endorsedBy=").expect(403);
    a.get("/v1/events?selector=TRUE&endorsedBy").expect(403);
    assertThatThrownBy(() -> Policy.ofSelector(" ", "public")).hasMessageContaining("write TRUE");
    fleet.put("/v1/policies/p", constraint.formatted("`ne`, `val`: ``")).expect(201);
    install("p", "for-a", "id = ''");
  }
}
