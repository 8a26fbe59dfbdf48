package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.broker.LocalBroker;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.NodeKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes whose broker asks for TLS and a password. */
@Tag("slow")
class SecuredBrokerTest extends CommandRuns {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"node\" ";

  @TempDir static Path home;
  private static LocalBroker broker;

  @BeforeAll
  static void startBroker() throws IOException {
    Path certs = home.resolve("certs");
    assertThat(defcon("certs", certs, "unused").exitCode()).isZero();
    broker =
        LocalBroker.start(
            home.resolve("kafka"),
            0,
            Map.of(
                "listener.security.protocol.map", "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config",
                    LOGIN + "password=\"sesame\" user_node=\"sesame\";",
                "ssl.keystore.type", "PEM",
                "ssl.keystore.key", Files.readString(certs.resolve("server.key")),
                "ssl.keystore.certificate.chain", Files.readString(certs.resolve("server.crt")),
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", certs.resolve("ca.crt").toString()));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void makeNodes() throws IOException {
    Files.copy(home.resolve("certs/ca.crt"), folder.resolve("ca.crt"));
    defcon("keygen", folder.resolve("a"));
    defcon("keygen", folder.resolve("b"));
  }

  @Test
  void eventsCross() throws Exception {
    Outcome sent = withInput("{\"n\":1}\n", "run", node("a", "b", "password=\"sesame\";"));
    assertThat(sent.exitCode()).as(sent.err()).isZero();

    assertThat(runUntil(node("b", "a", "password=\"sesame\";"), "\"n\"").out().lines())
        .containsExactly("{\"n\":1}");
  }

  @Test
  void whatIsSetAsideFailsTheRunAndComesOnceTheSenderIsListed() throws Exception {
    String line = "{\"text\":\"" + "x".repeat(530_000) + "€\"}";
    Outcome sent = withInput(line + "\n", "run", node("a", "b", "password=\"sesame\";"));
    assertThat(sent.exitCode()).as(sent.err()).isZero();
    defcon("keygen", folder.resolve("b"), "--renew", "--topic=renamed");
    defcon("keygen", folder.resolve("c"));

    Outcome early = runUntil(node("b", "c", "password=\"sesame\";"), "are set aside");
    assertThat(early.exitCode()).isNotZero();
    assertThat(early.err()).contains("not among the peers", "1 records are still set aside");
    assertThat(early.out()).isEmpty();

    Outcome late = runUntil(node("b", "a", "password=\"sesame\";"), "\"}");
    assertThat(late.exitCode()).as(late.err()).isZero();
    assertThat(late.out().lines()).containsExactly(line);
  }

  @Test
  void anAddressThatIsRenewedIsTakenWithoutARestart() throws Exception {
    NodeKey key = Credential.read(folder.resolve("a.key"), NodeKey.class);
    String topic = Credential.read(folder.resolve("a.address"), Address.class).topic();
    key.address(topic, Instant.EPOCH).write(folder.resolve("a.address"));
    withInput("{\"n\":1}\n", "run", node("a", "b", "password=\"sesame\";"));
    AtomicBoolean renewed = new AtomicBoolean();

    Outcome outcome =
        runUntil(
            node("b", "a", "password=\"sesame\";"),
            printed -> {
              if (printed.contains("are set aside") && !renewed.getAndSet(true)) {
                defcon("keygen", folder.resolve("a"), "--renew");
              }
              return printed.contains("\"n\"");
            });

    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    assertThat(outcome.err()).contains("has expired", "renewed");
    assertThat(outcome.out().lines()).containsExactly("{\"n\":1}");
  }

  @Test
  void aWrongPasswordIsReportedAndNotShown() throws Exception {
    Outcome outcome = runUntil(node("a", "b", "password=\"barley\";"), "outage");

    assertThat(outcome.err()).contains("Invalid username or password").doesNotContain("barley");
  }

  @Test
  void aLoginThatDoesNotParseIsRefusedAndNotShown() throws Exception {
    for (String slip :
        new String[] {"password=\"sesame\"", "password sesame;", "password=open sesame;"}) {
      Outcome outcome = defcon("run", node("a", "b", slip));

      assertThat(outcome.exitCode()).isEqualTo(2);
      assertThat(outcome.err()).contains("a.yaml:", "JAAS").doesNotContain("sesame");
    }
  }

  @Test
  void noOutputMayOverwriteAStore() throws IOException {
    Path file = node("a", "b", "password=\"sesame\";");
    Files.writeString(file, Files.readString(file).replace("stdout", "ca.crt"));

    assertThat(defcon("run", file).exitCode()).isEqualTo(2);
    assertThat(folder.resolve("ca.crt")).hasSameTextualContentAs(home.resolve("certs/ca.crt"));
  }

  private Path node(String name, String peer, String password) throws IOException {
    return Files.writeString(
        folder.resolve(name + ".yaml"),
        """
        version: 1
        node:
          key: %s.key
          peers: {peer: {address: %s.address, export: all}}
          kafka:
            bootstrap.servers: %s
            security.protocol: SASL_SSL
            ssl.truststore.type: PEM
            ssl.truststore.location: ca.crt
            sasl.mechanism: PLAIN
            sasl.jaas.config: %s
        ports:
          in: {label: public, read: stdin}
          out: {label: public, write: stdout}
        """
            .formatted(name, peer, broker.address(), LOGIN + password));
  }

  /** Keeps the run's input open until it has printed something. */
  private static Outcome runUntil(Path file, String awaited) throws Exception {
    return runUntil(file, printed -> printed.contains(awaited));
  }

  private static Outcome runUntil(Path file, Predicate<String> awaited) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    CompletableFuture<Integer> run;
    try (PipedOutputStream holdOpen = new PipedOutputStream()) {
      PipedInputStream in = new PipedInputStream(holdOpen);
      run = CompletableFuture.supplyAsync(() -> Main.run(in, out, err, "run", file.toString()));
      long deadline = System.nanoTime() + 60_000_000_000L;
      while (!awaited.test(out + "" + err) && !run.isDone() && System.nanoTime() < deadline) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    return new Outcome(run.get(), out.toString(UTF_8), err.toString(UTF_8));
  }
}
