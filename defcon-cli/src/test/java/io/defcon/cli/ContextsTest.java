package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ContextsTest extends CommandRuns {
  private static final String GATED =
      """
      tags: [a]
      ports:
        out: {label: {secrecy: a}, write: stdout}
        in: {label: public, read: stdin}
      units:
        cleared: {jar: unit.jar, input: {secrecy: a}}
        other: {jar: unit.jar}
      gates:
        rates: {files: %s, label: {secrecy: a}}
      """;

  @Test
  void aGateServesItsFilesAtItsLabel() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("rates")).resolve("eur"), "1.1");
    jar(
        "try { c.publish(c.createEvent().addPart(\"got\", new String(c.call(\"rates\", \"eur\", FreezableBytes.class).toByteArray()))); } catch (PrivilegeException e) { }");
    Path file = deployment(GATED.formatted("rates"));

    Outcome outcome = defcon("run", file);

    assertThat(outcome.out()).isEqualTo("{\"got\":\"1.1\"}\n");
    assertThat(outcome.err()).containsPattern("other .*denied: The reply label");
    assertThat(defcon("flows", file, "--json").json().at("/inputs/rates/never"))
        .hasToString("[\"other\"]");
  }

  @Test
  void twoOutputsMayNotShareAFileThroughALinkThatLeadsNowhereYet() throws IOException {
    Files.createSymbolicLink(folder.resolve("alias.jsonl"), Path.of("out.jsonl"));
    Path file =
        deployment(
            "ports: {a: {label: public, write: out.jsonl}, b: {label: public, write: alias.jsonl}}");

    assertThat(defcon("run", file).err()).contains("write to a file of its own");
  }

  @Test
  void aGateMayNotServeTheDeploymentsOwnFiles() throws IOException {
    jar("");
    Files.createDirectory(folder.resolve("rates"));
    Files.createSymbolicLink(folder.resolve("later.jsonl"), Path.of("rates/later.jsonl"));

    assertThat(defcon("run", deployment(GATED.formatted("."))).err()).contains("would serve");
    assertThat(
            defcon("run", deployment(GATED.formatted("rates").replace("stdout", "later.jsonl")))
                .err())
        .contains("would serve");
    assertThat(
            defcon(
                    "run",
                    deployment(GATED.formatted("rates/a") + "  all: {files: rates, label: public}"))
                .err())
        .contains("the files of 'rates'");
    assertThat(defcon("run", deployment(GATED.formatted("absent"))).err()).contains("no folder");
  }

  @Test
  void aRestartBeginsFromATimedSnapshot() throws Exception {
    jar(
        "StatefulUnit",
        "UnitContext own; public Object snapshot() { own.schedule(java.time.Duration.ZERO, () -> { throw new IllegalStateException(); }); return 7; }",
        "own = c; c.handedOver(Long.class).ifPresent(n -> { c.publish(c.createEvent().addPart(\"n\", n)); c.stop(); });");
    Path file =
        deployment(
            """
            units: {u: {jar: unit.jar, snapshot-every: 5ms, on-failure: {restart: {first: 1ms}}}}
            ports: {io: {label: public, read: stdin, write: stdout}}
            """);
    CompletableFuture<Void> written = new CompletableFuture<>();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            written.complete(null);
          }
        };
    InputStream untilWritten =
        new InputStream() {
          @Override
          public int read() {
            written.join();
            return -1;
          }
        };

    Main.run(untilWritten, out, new ByteArrayOutputStream(), "run", file.toString());

    assertThat(out.toString(UTF_8)).isEqualTo("{\"n\":7}\n");
  }

  @Test
  void snapshotsThatCouldServeNoPurposeAreRefused() throws IOException {
    jar("");

    assertThat(defcon("run", deployment("units: {u: {jar: unit.jar, snapshot-every: 1s}}")).err())
        .contains("on-failure: restart");
    assertThat(
            defcon(
                    "run",
                    deployment(
                        "units: {u: {jar: unit.jar, snapshot-every: 1s, on-failure: restart}}"))
                .err())
        .contains("StatefulUnit");
  }
}
