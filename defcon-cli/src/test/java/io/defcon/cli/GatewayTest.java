package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.broker.LocalBroker;
import io.defcon.gateway.tls.Certified;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class GatewayTest extends CommandRuns {
  private static final String TLS =
      "tls: {certificate: certs/server.crt, key: certs/server.key, client-ca: certs/ca.crt}";
  private static final String SMALL =
      "{"
          + TLS
          + ", port: 0, audiences: {red: [readers]}, groups: {readers: {}, feeds: {publish-to: red}},"
          + " clients: {feed: {groups: feeds, certificate: CN=feed}}}";

  @BeforeEach
  void makeCertificates() {
    assertThat(defcon("certs", folder.resolve("certs"), "feed", "red", "blue").exitCode()).isZero();
  }

  /** Gives where it listens. Only a signal ends such a run, so it has a process of its own. */
  private CompletableFuture<URI> serve(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".yaml"), "version: 1\n" + text);
    Process process = launch(ProcessBuilder.Redirect.PIPE, QUICK_START, "run", file);
    return CompletableFuture.supplyAsync(
        () -> {
          List<String> said = new ArrayList<>();
          return process
              .errorReader()
              .lines()
              .peek(said::add)
              .filter(line -> line.startsWith("gateway: listening: "))
              .map(line -> URI.create(line.substring(line.indexOf("https"))))
              .findFirst()
              .orElseThrow(() -> new AssertionError(said));
        });
  }

  private HttpResponse<Stream<String>> call(String client, URI uri, String body, String... headers)
      throws Exception {
    Path certs = folder.resolve("certs");
    String holder = client == null ? "server" : client;
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri).header("Content-Type", "application/json");
    if (headers.length > 0) {
      request.headers(headers);
    }
    SSLContext tls =
        Certified.read(certs.resolve(holder + ".crt"), certs.resolve(holder + ".key"))
            .context(Certified.readCertificates(certs.resolve("ca.crt")));
    return HttpClient.newBuilder()
        .sslContext(tls)
        .build()
        .send(
            body == null
                ? request.build()
                : request.POST(HttpRequest.BodyPublishers.ofString(body)).build(),
            HttpResponse.BodyHandlers.ofLines());
  }

  private void makeTwoNodes() {
    defcon("keygen", folder.resolve("a"));
    defcon("keygen", folder.resolve("b"));
    for (String tag : List.of("red", "blue", "genuine")) {
      defcon(
          "delegate",
          "--key=" + folder.resolve("a.key"),
          "--tag=" + tag,
          "--to=" + folder.resolve("b.address"),
          "--for=1h",
          "--out=" + folder.resolve(tag));
    }
  }

  @Test
  void aPolicyHoldsOnAnotherGatewayBeyondKafka() throws Exception {
    makeTwoNodes();
    try (LocalBroker broker = LocalBroker.start(folder.resolve("kafka"), 0)) {
      CompletableFuture<URI> first =
          serve(
              "a",
              """
              tags: [red, blue, home, genuine]
              node:
                key: a.key
                kafka: {bootstrap.servers: '%s'}
                delegations: [red, blue, genuine]
                peers: {b: {address: b.address, export: all}}
              gateway:
                %s
                port: 0
                audiences: {red: [], blue: [], home: []}
                groups: {feeds: {publish-to: [red, blue, home], endorse: genuine}}
                clients:
                  feed:
                    groups: feeds
                    certificate: CN=feed
                    default-audience: blue
                    policies:
                      - {audience: red, filter: id = 7}
                      - {audience: home, fields: [cargo.value]}
              """
                  .formatted(broker.address(), TLS));
      CompletableFuture<URI> second =
          serve(
              "b",
              """
              tags: [red, blue, home, genuine]
              node:
                key: b.key
                kafka: {bootstrap.servers: '%s'}
                peers: {a: {address: a.address}}
                tags: {red: a, blue: a, home: a, genuine: a}
              gateway:
                %s
                port: 0
                groups: {red: {read: red, verify: genuine}, blue: {read: [blue, home]}}
                clients:
                  red: {groups: red, certificate: CN=red}
                  blue: {groups: blue, certificate: CN=blue}
              """
                  .formatted(broker.address(), TLS));
      Iterator<String> red =
          matches(
              call(
                  "red",
                  second.join().resolve("/v1/events?selector=TRUE&endorsedBy=genuine"),
                  null));
      Iterator<String> blue =
          matches(call("blue", second.join().resolve("/v1/events?selector=TRUE"), null));

      String batch =
          "[{\"id\":7,\"lat\":1.50},{\"id\":9,\"cargo\":{\"kind\":[1],\"value\":2}},{\"id\":7}]";
      assertThat(call("feed", first.join().resolve("/v1/events"), batch).statusCode())
          .isEqualTo(202);

      assertThat(red.next()).endsWith("\"seq\":1,\"event\":{\"id\":7,\"lat\":1.50}}");
      assertThat(red.next()).endsWith("\"seq\":2,\"event\":{\"id\":7}}");
      assertThat(blue.next())
          .as("b is not trusted with home")
          .endsWith("\"seq\":1,\"event\":{\"id\":9,\"cargo\":{\"kind\":[1]}}}");
      launched.get(1).destroy();
      assertThat(blue.next()).contains("\"reason\":\"shutdown\"");
      assertThat(launched.get(1).waitFor()).isEqualTo(143);
    }
  }

  private static Iterator<String> matches(HttpResponse<Stream<String>> response) {
    assertThat(response.statusCode()).isEqualTo(200);
    return response
        .body()
        .filter(line -> line.startsWith("data") && !line.contains("hello"))
        .iterator();
  }

  @Test
  void aTokenFromTheCommandLetsItsHolderInAndTheRunOutlastsItsInputs() throws Exception {
    JsonNode token = defcon("--json", "token").json();
    Files.writeString(folder.resolve("in.jsonl"), "{\"n\":1}\n");
    URI uri =
        serve(
                "one",
                """
                ports: {in: {label: public, read: in.jsonl}}
                gateway:
                  tls: {certificate: certs/server.crt, key: certs/server.key}
                  port: 0
                  groups: {operators: {operator: true}, guests: {subscribe: true}}
                  clients: {prometheus: {groups: operators, token-sha256: '%s'}}
                  anonymous: {groups: guests}
                  limits: {nesting: 3}
                """
                    .formatted(token.get("sha256").asText()))
            .join();

    assertThat(call(null, uri.resolve("/health"), null).statusCode()).isEqualTo(401);
    assertThat(call(null, uri.resolve("/v1/me"), null).body())
        .singleElement()
        .asString()
        .contains("\"nesting\":3", "\"subscribe\":true");
    assertThat(
            call(
                    null,
                    uri.resolve("/health"),
                    null,
                    "Authorization",
                    "Bearer " + token.get("token").asText())
                .statusCode())
        .isEqualTo(200);
    assertThat(folder.resolve("one.gateway")).isDirectory();
  }

  @Test
  void certsAddsClientsAndReplacesNothing() throws IOException {
    Path certs = folder.resolve("certs");
    String key = Files.readString(certs.resolve("feed.key"));

    assertThat(defcon("--json", "certs", certs, "feed", "new").json().findValuesAsText("made"))
        .containsExactly("false", "false", "false", "true");
    assertThat(certs.resolve("feed.key")).hasContent(key);
    assertThat(defcon("certs", certs, "--host=example.org").err())
        .contains("remove it and its key");
    assertThat(defcon("certs", certs, "../x").err()).contains("a name of up to 64");
    assertThat(defcon("certs", certs, "CA").err()).contains("another name");
    assertThat(defcon("certs", certs.resolve("feed.key")).err()).contains("give a folder");
    assertThat(defcon("certs", folder.resolve("more"), "--host=a:1").err())
        .contains("without a scheme or a port");
    assertThat(folder.resolve("more")).doesNotExist();
    Files.delete(certs.resolve("ca.key"));
    Files.delete(certs.resolve("ca.crt"));
    assertThat(defcon("certs", certs).err()).contains("server.crt", "another CA's");
  }

  @Test
  void flowsCountsAClientThatReadsAndPublishesAsADeclassifier() throws IOException {
    String both =
        "both: {groups: [readers, loud], certificate: CN=both}, reader: {groups: readers, certificate: CN=r}, feed:";
    Path file =
        deployment(
            "tags: [red]\nports: {out: {label: public, write: stdout}}\ngateway: "
                + SMALL
                    .replace("feed:", both)
                    .replace("readers: {}", "readers: {}, loud: {publish-to: public}"));

    JsonNode flows = defcon("--json", "flows", file).json();

    assertThat(flows.at("/tags/red/readers")).hasToString("[\"gateway/both\",\"gateway/reader\"]");
    assertThat(flows.at("/tags/red/declassifiers")).hasToString("[\"gateway/both\"]");
    assertThat(flows.at("/inputs/gateway~1feed~1red/throughDeclassifiers/out"))
        .hasToString("[[\"gateway/both\"]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "port: 0 | port: 70000 | a port from 0",
        "port: 0 | prot: 0 | 'port'",
        "certs/server.crt | none.crt | defcon certs",
        ", client-ca: certs/ca.crt | \"\" | add the clients' CA",
        "red: [readers] | red: [reader] | 'readers'",
        "red: [readers] | red: {tag: reed, groups: readers} | 'red'",
        "red: [readers] | public: {tag: red, groups: readers} | choose another name",
        "red: [readers] | red: [readers], too: {tag: red, groups: []} | each its own",
        "CN=feed | CN=feed,O=Feeds | in quotes",
        "CN=feed | CN=feed, policies: [{audience: red, filter: id = x}] | single quotes",
        "publish-to: red | publish-to: reed | unknown audience",
        "readers: {} | readers: {subscribe: false} | leave this out",
        "CN=feed | feed | CN=acme",
        ", certificate: CN=feed | \"\" | cannot prove",
        "certificate: CN=feed | token-sha256: defcon_1 | not the token",
        "CN=feed | CN=feed, default-audience: public | 'publish-to'",
        "CN=feed | CN=feed, policies: [{audience: red, fields: }] | 1 to 1,024 fields",
        "CN=feed | CN=feed, policies: [{audience: red, filter: }] | expected a filter",
        "CN=feed | CN=feed, policies: [{audience: red, filter: ''}] | selector",
        "CN=feed | CN=feed, policies: [{audience: , fields: x}] | expected a name",
        "CN=feed | CN=feed, default-audience: ~ | expected a name",
        "CN=feed | CN=feed, policies: ~ | nothing after it",
        "red: [readers] | red: ~ | write [] if you mean none",
        "red: [readers] | red: {tag: , groups: readers} | expected a name",
        "groups: feeds | groups: ~ | write [] if you mean none",
        "port: 0 | state: '' | give the gateway a folder",
        "port: 0 | limits: {nesting: 65} | 1 to 64",
        "port: 0 | limits: {body: 1} | 'body-bytes'",
        "port: 0 | anonymous: true | with keys from groups"
      })
  void aMistakeIsNamedWithItsLine(String good, String bad, String message) throws IOException {
    Outcome outcome =
        defcon("run", deployment("tags: [red]\ngateway: " + SMALL.replace(good, bad)));

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("d.yaml:3:", message);
  }

  @Test
  void noOutputOverwritesAndNoGateServesItsKey() throws IOException {
    String gateway = "tags: [red]\ngateway: " + SMALL + "\n";

    assertThat(
            defcon(
                    "run",
                    deployment(gateway + "ports: {out: {label: public, write: certs/server.key}}"))
                .err())
        .contains("a file of the gateway's");
    assertThat(
            defcon("run", deployment(gateway + "gates: {g: {label: public, files: certs}}")).err())
        .contains("the gate would serve");
  }
}
