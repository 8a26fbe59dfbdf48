package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest extends Fleet {
  private static final String OPEN = "{`audience`: `public`, `constraints`: []}";

  private Path stored() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("state"))) {
      return files.filter(file -> file.toString().endsWith(".json")).findFirst().orElseThrow();
    }
  }

  @Test
  void aPolicyHoldsFromItsAnswerUntilItIsReplacedOrRemoved() throws IOException {
    start();
    Feed ofA = a.watch("TRUE");
    Feed ofB = b.watch("TRUE");

    fleet.put("/v1/policies/p", "[{`key`: `group`, `op`: `eq`, `val`: `for-a`}]").expect(201);
    publish("{`n`: 1}");
    fleet.put("/v1/policies/p", "[{`key`: `group`, `op`: `eq`, `val`: `*`}]").expect(200);
    publish("{`n`: 2}");
    assertThat(fleet.get("/v1/policies/p").json().get("audience").asText()).isEqualTo("public");
    fleet.delete("/v1/policies/p").expect(204);

    fleet.post("/v1/events", "{`n`: 3}").expect(403);
    fleet.delete("/v1/policies/p").expect(404);
    assertThat(allEventsOf(ofA)).hasSize(2);
    assertThat(allEventsOf(ofB)).containsExactly("{`n`:2}");
  }

  @ParameterizedTest
  @CsvSource({
    "7, 7.00",
    "7.0, 7",
    "7e2, 700",
    "0, -0.0",
    "100000000000000000000, 1e20",
    "true, true"
  })
  void aPolicyFindsANumberHoweverItIsWritten(String inPolicy, String inEvent) throws IOException {
    startOpen(builder());
    fleet
        .put(
            "/v1/policies/p",
            "{`audience`: `for-a`, `constraints`: [{`key`: `id`, `op`: `eq`, `val`: "
                + inPolicy
                + "}]}")
        .expect(201);
    Feed feed = b.watch("TRUE");

    publish("[{`id`: " + inEvent + "}, {`id`: 1}]");

    assertThat(allEventsOf(feed)).containsExactly("{`id`:1}");
  }

  @Test
  void aPolicyThatCouldBeMisreadIsRefused() throws IOException {
    start();

    Map.of(
            "{`audience`: `public`}", "either 'constraints' or 'selector'",
            "{`audience`: `public`, `selector`: ` `}", "selector is empty",
            "{`audience`: `public`, `constraints`: [], `fields`: null}", "is null",
            "{`audience`: `public`, `constraints`: [], `fields`: []}", "1 to 1,024 fields",
            "{`audience`: `public`, `constraints`: [], `field`: [`x`]}", "no 'field'",
            "{`audience`: [`for-a`, `for-b`], `constraints`: []}", "wrong kind",
            "[{`key`: `id`, `op`: `eq`, `val`: 1}]", "one audience",
            "[{`key`: `group`, `op`: `ne`, `val`: `for-a`}]", "one audience")
        .forEach((bad, detail) -> fleet.put("/v1/policies/p", bad).problem(400, detail));
    fleet.put("/v1/policies/truck;7", OPEN).problem(400, "semicolon");
    fleet.put("/v1/policies/a%20b", OPEN).problem(400, "cannot name");
    assertThat(
            fleet
                .put("/v1/policies", "{`policies`: {`good`: " + OPEN + ", `bad`: {}}}")
                .json()
                .get("policy")
                .asText())
        .isEqualTo("bad");
    assertThat(fleet.get("/v1/policies").body()).isEqualTo("{\"policies\":{}}");
  }

  @Test
  void theHostsPoliciesHoldBesideTheClientsAndItsDefaultWhereNoneDoes() throws IOException {
    start(
        builder()
            .client(
                "van",
                Client.in("trucks")
                    .certificate("CN=van")
                    .defaultAudience("for-b")
                    .policy(Policy.of(Filter.any(), "for-customs").onlyFields(List.of("cargo")))));
    Peer van = holder("van");
    van.put("/v1/policies/p", "{`audience`: `for-a`, `selector`: `n = 1`}").expect(201);
    Feed ofA = a.watch("TRUE");
    Feed ofB = b.watch("TRUE");

    van.post("/v1/events", "[{`n`: 1, `cargo`: 0}, {`n`: 2, `cargo`: 0}]").expect(202);

    assertThat(allEventsOf(ofA)).containsExactly("{`n`:1}");
    assertThat(allEventsOf(ofB)).containsExactly("{`n`:2}");
  }

  @Test
  void ifMatchKeepsAPublisherFromAGatewayThatLacksAPolicy() throws IOException {
    startOpen(builder());
    String before = fleet.get("/v1/policies").header("ETag");
    assign("truck-7", "for-a");
    Peer careful = fleet.with("If-Match", fleet.get("/v1/policies").header("ETag"));

    careful.post("/v1/events", "{`id`: `truck-7`}").expect(202);
    fleet.with("If-Match", before).put("/v1/policies/p", OPEN).expect(412);
    assertThat(fleet.delete("/v1/policies/truck-7-for-a").header("ETag")).isEqualTo(before);
    careful.post("/v1/events", "{`id`: `truck-7`}").problem(412, "If-Match");
  }

  @Test
  void policiesOutliveARestartAndLowerLimitsInAPrivateFile() throws IOException {
    startOpen(builder());
    assign("truck-7", "for-a");
    assign("truck-8", "for-a");
    Peer.Reply before = fleet.get("/v1/policies");

    start(builder().limit(GatewayLimit.POLICIES, 1).limit(GatewayLimit.BODY_BYTES, 100));

    assertThat(fleet.get("/v1/policies").body()).isEqualTo(before.body());
    assertThat(fleet.get("/v1/policies").header("ETag")).isEqualTo(before.header("ETag"));
    fleet.put("/v1/policies/more", OPEN).expect(429);
    fleet.delete("/v1/policies/truck-8-for-a").expect(204);
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .endsWith("------");
      }
    }
    Feed feed = b.watch("TRUE");
    publish("{`id`: `truck-7`}");
    assertThat(allEventsOf(feed)).isEmpty();
  }

  /** This file is what version 1 wrote. It must open in every later release. */
  @Test
  void aFileOfVersionOneOpens() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("state"))
            .resolve("policies-5eb2ce291c7d227dd684ec83f9ddc057.json"),
        """
        {"version":1,"client":"fleet","policies":{"7":{"audience":"for-a","constraints":[{"key":"id","op":"eq","val":7}]},\
        "c":{"audience":"for-customs","fields":["cargo"],"selector":"TRUE"}}}""");
    start();
    Feed feed = a.watch("TRUE");

    publish("{`id`: 7, `cargo`: 1}");

    assertThat(allEventsOf(feed)).containsExactly("{`id`:7}");
  }

  @Test
  void aDamagedOrLaterFileStopsTheStartAndIsLeftAlone() throws IOException {
    startOpen(builder());
    String good = Files.readString(stored());

    for (String bad :
        List.of(
            "",
            good.substring(0, 50),
            good.replace("audience", "a"),
            good.replace("fleet", "b"),
            good.replace(":1,", ":2,"))) {
      Files.writeString(stored(), bad);
      assertThatThrownBy(this::start)
          .hasMessageContaining(bad.contains(":2,") ? "later release" : "are damaged");
      assertThat(stored()).hasContent(bad);
    }
  }

  @Test
  void aPolicyWhoseAudienceWasTakenAwayRefusesItsEvents() throws IOException {
    startOpen(builder());
    assign("truck-7", "for-a");

    start(
        Gateway.builder(SERVER, folder.resolve("state"))
            .port(0)
            .trust(CA.authority().chain())
            .group("trucks", Group.create().publishTo("public"))
            .client("fleet", Client.in("trucks").certificate("CN=fleet")));

    assertThat(
            fleet
                .post("/v1/events", "{`id`: `truck-7`}")
                .problem(403, "'for-a'")
                .get("policy")
                .asText())
        .isEqualTo("truck-7-for-a");
    publish("{`id`: `bus`}");
  }

  @Test
  void aPublisherWithAFallbackDoesNotLoseItsPoliciesUnnoticed() throws IOException {
    Client van = Client.in("trucks").certificate("CN=van").defaultAudience("public");
    start(builder().client("van", van));
    assertThat(notices).singleElement().asString().contains("'van' has no policies");
    holder("van").put("/v1/policies/p", "{`audience`: `for-a`, `constraints`: []}").expect(201);
    notices.clear();

    assertThatThrownBy(() -> start(builder().client("lorry", van)))
        .hasMessageContaining("'lorry' would publish without any");
    start(builder().client("van", van));
    assertThat(notices).isEmpty();
    start();
    assertThat(notices).singleElement().asString().contains("no publisher owns");
  }

  @Test
  void aChangeThatCannotBeStoredIsNotInForce() throws IOException {
    start();
    assign("truck-7", "for-a");
    Path file = stored();
    Files.delete(file);
    Files.createDirectories(file.resolve("in-the-way"));

    fleet.put("/v1/policies/all", OPEN).problem(503, "not in force");

    fleet.post("/v1/events", "{`id`: `bus`}").expect(403);
    assertThat(notices).singleElement().asString().contains("could not be stored");
  }

  @Test
  void twoGatewaysShareNeitherAFolderNorAPort() throws IOException {
    start();

    assertThatThrownBy(() -> builder().build(defcon)).hasMessageContaining("another gateway");
    assertThatThrownBy(
            () ->
                Gateway.builder(SERVER, folder.resolve("other"))
                    .port(gateway.uri().getPort())
                    .build(defcon))
        .hasMessageContaining("choose another host or port");
    Gateway.builder(SERVER, folder.resolve("other")).port(0).build(defcon).close();
  }
}
