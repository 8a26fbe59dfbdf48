package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurlTest extends Fleet {
  private static final String JSON = "Content-Type: application/json";

  private String[] as(String name, String... options) throws IOException {
    if (!Files.exists(folder.resolve(name + ".crt"))) {
      CA.client(name, DAY).write(folder.resolve(name + ".crt"), folder.resolve(name + ".key"));
    }
    return Stream.concat(
            Stream.of("--cert", name + ".crt", "--key", name + ".key"), Stream.of(options))
        .toArray(String[]::new);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2", "1.3"})
  void oneCustomerNeverGetsAnothersTrucksOrAHiddenField(String tls) throws IOException {
    start();
    Curl.run(
        this,
        "/v1/policies",
        as(
            "fleet",
            "--tls-max",
            tls,
            "-XPUT",
            "-H",
            JSON,
            "-d",
            """
            {"policies": {
              "7": [{"key": "id", "op": "eq", "val": 7}, {"key": "group", "op": "eq", "val": "for-a"}],
              "9": [{"key": "id", "op": "eq", "val": 9}, {"key": "group", "op": "eq", "val": "for-b"}],
              "cargo": {"audience": "for-customs", "constraints": [], "fields": ["cargo"]}}}
            """));
    BufferedReader stream =
        Curl.start(this, "/v1/events?selector=TRUE", as("a", "--tls-max", tls)).inputReader();
    assertThat(stream.readLine()).startsWith("id: ");
    assertThat(stream.readLine()).startsWith("data: {\"type\":\"hello\"");

    String answer =
        Curl.run(
            this,
            "/v1/events",
            as("fleet", "-H", JSON, "-d", "[{\"id\":9},{\"id\":7.0,\"cargo\":\"tea\"}]"));
    gateway.close();

    assertThat(answer).isEqualTo("{\"accepted\":2}");
    assertThat(stream.lines().filter(line -> line.startsWith("data: ")))
        .satisfiesExactly(
            line -> assertThat(line).endsWith("\"seq\":1,\"event\":{\"id\":7.0}}"),
            line -> assertThat(line).contains("\"reason\":\"shutdown\""));
  }

  @Test
  void aFormIsRefusedWithTheCure() throws IOException {
    start();

    assertThat(Curl.run(this, "/v1/events", as("fleet", "-d", "{}")))
        .contains("\"status\":415", "curl --json");
  }

  @Test
  void aBodyThatIsTooLargeIsRefusedBeforeItIsSent() throws IOException {
    start();
    Files.write(folder.resolve("big"), new byte[9 << 20]);

    assertThat(
            Curl.run(
                this,
                "/v1/events",
                as("fleet", "-H", JSON, "--data-binary", "@big", "-w", " sent %{size_upload}")))
        .contains("\"limit\":\"body-bytes\"")
        .endsWith(" sent 0");
  }

  @Test
  void whatTheServerItselfRefusesIsProblemDetailsToo() throws IOException {
    start();
    List<String> answers =
        List.of(
            Curl.run(this, "/v1/policies/a%2Fb<script>", as("a", "-i")),
            Curl.run(this, "/v1/%zz", as("a", "-i", "-XDELETE")),
            Curl.run(this, "/v1/events?selector=%ff", as("a", "-i")),
            Curl.run(this, "/v1/me", as("a", "-i", "-H", "X: " + "x".repeat(40_000))),
            Curl.run(this, "/v1/me", as("a", "-i", "-H", "Host: a b")),
            Curl.run(
                this,
                "/v1/events",
                as("a", "-i", "-H", "Upgrade: websocket", "-H", "Connection: Upgrade")));

    assertThat(answers)
        .allSatisfy(
            answer ->
                assertThat(answer)
                    .startsWith("HTTP/1.1 4")
                    .contains("application/problem+json", "\"detail\"")
                    .doesNotContain("<script", "Jetty", "Exception"));
    await(() -> operator.get("/metrics").body().contains("defcon_gateway_streams 0"));
  }
}
