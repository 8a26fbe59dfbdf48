package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real signals and pipes lose nothing, or the run says how much. */
@org.junit.jupiter.api.Tag("slow")
@Timeout(120)
class StoppingTest extends CommandRuns {

  private static final String LINE = "{\"n\":12345}\n";
  private static final String RELAY =
      """
      runtime: {limits: {drain-time: 1s}}
      ports:
        in: {label: public, read: INPUT}
        out: {label: public, write: OUTPUT}
      """;

  private Process relay(String input, String output) throws IOException {
    Path file = deployment(RELAY.replace("INPUT", input).replace("OUTPUT", output));
    return launch(QUICK_START, "run", "--json", "--keep-running", file);
  }

  private Process slowUnit(int millis, String input) throws IOException {
    jar(
        "c.subscribe(Filter.exists(\"n\"), e -> { for (long end = System.nanoTime() + "
            + millis
            + "_000_000L; System.nanoTime() < end; ) {} c.publish(c.createEvent().addPart(\"said\", 1)); });");
    Path file =
        deployment(
            """
            runtime: {limits: {drain-time: 1s}}
            units:
              slow: {jar: unit.jar}
            ports:
              in: {label: public, read: INPUT}
              out: {label: public, filter: said > 0, write: out.jsonl}
            """
                .replace("INPUT", input));
    return launch(QUICK_START, "run", "--json", file);
  }

  private Path pipe(String name) throws Exception {
    Path path = folder.resolve(name);
    assertThat(new ProcessBuilder("mkfifo", path.toString()).start().waitFor()).isZero();
    return path;
  }

  private void awaitText(Path file, String text) throws Exception {
    while (Files.notExists(file) || !Files.readString(file).contains(text)) {
      Thread.sleep(10);
    }
  }

  private List<String> written() throws IOException {
    return Files.readAllLines(folder.resolve("out.jsonl"));
  }

  private JsonNode totals() throws IOException {
    List<String> messages = Files.readAllLines(log());
    return JSON.readTree(messages.get(messages.size() - 1));
  }

  private long published() throws IOException {
    return totals().at("/inputs/in/published").asLong();
  }

  private static void signal(Process process) {
    process.toHandle().destroy();
  }

  @Test
  void eachLineOfAPipeIsEitherDeliveredOrStillInThePipe() throws Exception {
    Path pipe = pipe("in");
    try (RandomAccessFile both = new RandomAccessFile(pipe.toFile(), "rw")) {
      both.write(LINE.repeat(4_000).getBytes(UTF_8));
      Process run = slowUnit(2, "in");
      awaitText(folder.resolve("out.jsonl"), "said");

      signal(run);

      assertThat(run.waitFor()).isEqualTo(143);
      both.write('.');
      byte[] rest = new byte[1 << 16];
      String left = new String(rest, 0, both.read(rest), UTF_8);
      assertThat(left).isEqualTo(LINE.repeat(4_000 - written().size()) + ".");
      assertThat(published()).isEqualTo(written().size());
    }
  }

  @Test
  void aSecondSignalCutsTheDrainShortAndTheLossIsCounted() throws Exception {
    Process run = slowUnit(200, "stdin");
    run.getOutputStream().write(LINE.repeat(500).getBytes(UTF_8));
    run.getOutputStream().flush();
    awaitText(folder.resolve("out.jsonl"), "said");
    signal(run);
    awaitText(log(), "a second signal");
    assertThat(run.waitFor(1_500, TimeUnit.MILLISECONDS)).as("it is still draining").isFalse();

    signal(run);

    assertThat(run.waitFor()).isEqualTo(3);
    assertThat(totals().get("lost").asLong()).isEqualTo(published() - written().size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSignalEndsARunWhoseOutputIsAPipeThatNobodyReads(boolean opened) throws Exception {
    Path pipe = pipe("out");
    Files.writeString(folder.resolve("in.jsonl"), LINE.repeat(20_000));
    try (RandomAccessFile reader = opened ? new RandomAccessFile(pipe.toFile(), "rw") : null;
        InputStream taken =
            opened ? new FileInputStream(reader.getFD()) : InputStream.nullInputStream()) {
      Process run = relay("in.jsonl", "out");
      awaitText(log(), "running");
      while (opened && taken.available() < 30_000) {
        Thread.sleep(10);
      }
      Thread.sleep(500);

      signal(run);

      int code = run.waitFor();
      long lost = published() - taken.available() / LINE.length();
      assertThat(totals().get("lost").asLong()).isEqualTo(lost);
      assertThat(code).isEqualTo(lost > 0 ? 3 : 143);
    }
  }

  @Test
  void aNamedPipeIsReadFromOneWriterAfterAnother() throws Exception {
    Path pipe = pipe("in");
    Process run = relay("in", "out.jsonl");
    for (int n = 0; n < 50; n++) {
      Files.writeString(pipe, "{\"n\":" + n + "}\n");
    }
    awaitText(folder.resolve("out.jsonl"), "49");
    Files.writeString(pipe, "{\"n\":\"unfinished\"}");
    awaitText(folder.resolve("out.jsonl"), "unfinished");

    signal(run);

    assertThat(run.waitFor()).isEqualTo(143);
    assertThat(written()).hasSize(51);
  }

  @Test
  void twoRunsThatAddToOneFileLeaveWholeLines() throws Exception {
    Path file = deployment(RELAY.replace("INPUT", "stdin").replace("OUTPUT", "out.jsonl"));
    String lines = LINE.repeat(50_000);
    assertThat(withInput("", "run", file).exitCode()).isZero();

    CompletableFuture<Outcome> other =
        CompletableFuture.supplyAsync(() -> withInput(lines, "run", file));
    Outcome own = withInput(lines, "run", file);

    assertThat(List.of(own.exitCode(), other.get().exitCode())).containsOnly(0);
    assertThat(written())
        .filteredOn(line -> !line.isEmpty())
        .hasSize(100_000)
        .containsOnly(LINE.strip());
  }
}
