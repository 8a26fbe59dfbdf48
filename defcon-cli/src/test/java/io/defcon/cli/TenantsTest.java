package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One tenant's reader or memory does not take a run down with it. */
@org.junit.jupiter.api.Tag("slow")
class TenantsTest extends CommandRuns {
  private static final String TWO_OUTPUTS =
      """
      runtime: {limits: {mailbox: 100, lag-time: 100ms}}
      ports:
        in: {label: public, read: INPUT}
        slow: {label: public, filter: n > 0, write: stdout}
        brisk: {label: public, filter: n > 0, write: brisk.jsonl}
      """;
  private static final int LINES = 20_000;

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int run(String input, OutputStream stdout) throws IOException {
    String lines = "{\"n\":1}\n".repeat(LINES);
    Files.writeString(folder.resolve("in.jsonl"), lines);
    Path file = deployment(TWO_OUTPUTS.replace("INPUT", input));
    InputStream paced =
        new ByteArrayInputStream(lines.getBytes(StandardCharsets.UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int at, int most) {
            LockSupport.parkNanos(1_000_000);
            return super.read(into, at, Math.min(most, 200));
          }
        };
    return Main.run(paced, stdout, err, "run", file.toString());
  }

  private static OutputStream stalledUntil(CompletableFuture<?> released, OutputStream out) {
    return new FilterOutputStream(out) {
      @Override
      public void write(int next) throws IOException {
        released.join();
        super.write(next);
      }
    };
  }

  @Test
  void aStalledReaderOfALiveInputIsCutOffAndTheOtherGetsEverything() throws IOException {
    CompletableFuture<Void> never = new CompletableFuture<>();
    try {
      assertThat(run("stdin", stalledUntil(never, OutputStream.nullOutputStream()))).isEqualTo(3);
    } finally {
      never.complete(null);
    }

    assertThat(Files.readAllLines(folder.resolve("brisk.jsonl"))).hasSize(LINES);
    assertThat(err.toString(StandardCharsets.UTF_8))
        .contains("cut off", "lag-time", "lines were dropped");
  }

  @Test
  void aFileWaitsForItHoweverLongThatTakes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CompletableFuture<Object> later =
        new CompletableFuture<>().completeOnTimeout("", 3, TimeUnit.SECONDS);

    assertThat(run("in.jsonl", stalledUntil(later, out))).isZero();

    assertThat(out.toString(StandardCharsets.UTF_8)).hasLineCount(LINES);
    assertThat(Files.readAllLines(folder.resolve("brisk.jsonl"))).hasSize(LINES);
  }

  @Test
  void aReaderThatGoesAwayLeavesTheOtherItsEvents() throws IOException {
    OutputStream gone = OutputStream.nullOutputStream();
    gone.close();

    assertThat(run("in.jsonl", gone)).isEqualTo(3);

    assertThat(Files.readAllLines(folder.resolve("brisk.jsonl"))).hasSize(LINES);
    assertThat(err.toString(StandardCharsets.UTF_8)).contains("cannot be written");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kept.add(new byte[100_000])",
        "kept.add(java.util.stream.Stream.of(new byte[100_000], 1))"
      })
  void aFullHeapNamesTheLikeliestUnitAndEndsTheRun(String keep) throws Exception {
    jar(
        "Unit",
        "final java.util.List<Object> kept = new java.util.ArrayList<>(); void grow(UnitContext c) { "
            + keep
            + "; c.schedule(java.time.Duration.ofNanos(500_000), () -> grow(c)); }",
        "c.subscribe(Filter.any(), e -> { if (c.config(\"leaks\", Boolean.class)) grow(c); });");
    Files.writeString(folder.resolve("in.jsonl"), "{\"n\":1}\n");
    Path file =
        deployment(
            """
            units:
              honest: {jar: unit.jar, config: {leaks: false}}
              greedy: {jar: unit.jar, config: {leaks: true}, limits: {kept-mib: 1000}}
            ports:
              in: {label: public, read: in.jsonl}
            """);
    Process process = launch("-Xmx128m", "run", "--keep-running", file);

    assertThat(process.waitFor(100, TimeUnit.SECONDS)).isTrue();
    assertThat(process.exitValue()).isEqualTo(1);
    assertThat(log())
        .content()
        .contains("greedy: error: the heap is full")
        .doesNotContain("failed:");
  }
}
