package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.broker.LocalBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The deployment file's {@code node} section. */
@Tag("slow")
class NodeTest extends CommandRuns {
  @BeforeEach
  void makeNodes() {
    defcon("keygen", folder.resolve("a"));
    defcon("keygen", folder.resolve("b"));
    defcon(
        "delegate",
        "--key=" + folder.resolve("a.key"),
        "--tag=red",
        "--to=" + folder.resolve("b.address"),
        "--for=1h",
        "--out=" + folder.resolve("red.delegation"));
  }

  @Test
  void aNodeHasAUnitDeployedOnAnotherWhichSeesOnlyWhatThatIsTrustedWith() throws Exception {
    Path jar =
        jar(
            "c.subscribe(Filter.exists(\"n\"), e -> c.publish(c.createEvent().addPart(\"twice\","
                + " 2 * e.getLong(\"n\"))));");
    String sha256 = defcon("--json", "inspect", jar).json().get("sha256").asText();
    Files.writeString(folder.resolve("red.jsonl"), "{\"n\":1}\n");
    Files.writeString(folder.resolve("blue.jsonl"), "{\"n\":5}\n");
    try (LocalBroker broker = LocalBroker.start(folder.resolve("kafka"), 0);
        PipedOutputStream holdOpen = new PipedOutputStream()) {
      Path b =
          Files.writeString(
              folder.resolve("b.yaml"),
              """
              version: 1
              tags: [red, blue]
              node:
                key: b.key
                kafka: {bootstrap.servers: '%s'}
                peers: {a: {address: a.address, permit: unit.jar}}
                tags: {red: a, blue: {of: a.address, name: blue}}
              ports:
                idle: {label: public, read: stdin}
                all: {label: {secrecy: [red, blue]}, write: stdout}
              """
                  .formatted(broker.address()));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      PipedInputStream in = new PipedInputStream(holdOpen);
      CompletableFuture<Integer> served =
          CompletableFuture.supplyAsync(
              () -> Main.run(in, out, new ByteArrayOutputStream(), "run", b.toString()));
      Outcome asked =
          defcon(
              "run",
              deployment(
                  """
                  tags: [red, blue]
                  node:
                    key: a.key
                    kafka: {bootstrap.servers: '%s'}
                    delegations: red.delegation
                    peers:
                      b:
                        address: b.address
                        export: all
                        invoke:
                          doubler: {sha256: '%s', class: acme.Mine, input: {secrecy: [red]}}
                  ports:
                    blue: {label: {secrecy: [blue]}, read: blue.jsonl}
                    red: {label: {secrecy: [red]}, read: red.jsonl}
                  """
                      .formatted(broker.address(), sha256)));
      assertThat(asked.exitCode()).as(asked.err()).isZero();
      assertThat(asked.err()).contains("b: deployed: doubler", "exported 1");
      while (!out.toString().contains("twice") && !served.isDone()) {
        LockSupport.parkNanos(1_000_000);
      }
      holdOpen.close();
      assertThat(served.get()).isZero();
      assertThat(out.toString().lines()).containsExactly("{\"n\":1}", "{\"twice\":2}");
    }
  }

  @Test
  void flowsCountsAPeerAsAPartyWithTheTagsThatItIsTrustedWith() throws IOException {
    Path file =
        deployment(
            """
            tags: [red, blue]
            node:
              key: a.key
              kafka: {bootstrap.servers: '127.0.0.1:1'}
              delegations: red.delegation
              peers: {b: {address: b.address, export: all}}
            """);
    var tags = defcon("--json", "flows", file).json().get("tags");
    assertThat(tags.at("/red/readers").toString()).contains("\"b\"");
    assertThat(tags.at("/red/declassifiers").toString()).contains("\"b\"");
    assertThat(tags.at("/blue/readers")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "key: a.key | key: b.address | no such file",
        "key: a.key | key: a.key, address: b.address | not this key's",
        "address: b.address | address: a.address | own address",
        "address: b.address | address: b.key | its address file",
        "address: b.address | address: b.address, export: 'n >' | column",
        "address: b.address | address: b.address, exprot: all | 'export'",
        "address: b.address | address: b.address, permit: none.jar | no such file",
        "address: b.address | address: b.address, invoke: {x: {sha256: ab, class: X}} | 64 hex",
        "key: a.key | key: a.key, tags: {red: c} | unknown peer",
        "key: a.key | key: a.key, tags: {reed: b} | 'red'",
        "key: a.key | key: a.key, buffer: 0 | a number of events",
        "key: a.key | key: a.key, lifetime: 1ms | from a second",
        "key: a.key | key: a.key, set-aside-mib: 0 | a number of MiB",
        "key: a.key | key: a.key, grace: 9999d | to ten years",
        "bootstrap.servers | client.id | bootstrap.servers",
        "bootstrap.servers | acks: 1, bootstrap.servers | Leave it out",
        "bootstrap.servers | security.protocol: TSL, bootstrap.servers | security.protocol"
      })
  void aMistakeIsNamedWithItsLine(String good, String bad, String message) throws IOException {
    String node =
        "{key: a.key, kafka: {bootstrap.servers: '127.0.0.1:1'}, peers: {b: {address: b.address}}}";
    Outcome outcome = defcon("run", deployment("tags: [red]\nnode: " + node.replace(good, bad)));
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("d.yaml:3:", message);
  }

  @Test
  void noOutputMayOverwriteAKey() throws IOException {
    Outcome outcome =
        defcon(
            "run",
            deployment(
                """
                node: {key: a.key, kafka: {bootstrap.servers: '127.0.0.1:1'}, peers: {}}
                ports: {out: {label: public, write: a.key}}
                """));
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("a.key");
  }
}
