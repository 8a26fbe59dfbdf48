package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ExploreTest extends CommandRuns {
  private Path doubler(String read, String needs) throws IOException {
    jar(
        "c.subscribe(Filter.parse(\"n > 0\"), e -> c.publish(c.createEvent().addPart(\"twice\", 2 * e.get(\"n\", Long.class))));");
    Files.writeString(folder.resolve("in.jsonl"), "{\"n\":1}\n".repeat(20));
    return deployment(
        """
        tags: [a]
        ports:
          in: {label: public, read: %s}
          out: {label: public, write: out.jsonl}
        units:
          u: {jar: unit.jar, isolation: %s}
        """
            .formatted(read, needs));
  }

  @Test
  void everyPlanIsMeasuredAndNothingIsWritten() throws IOException {
    Outcome outcome = defcon("explore", doubler("in.jsonl", "trusted"), "--seconds", 0, "--json");

    JsonNode result = outcome.json();
    assertThat(outcome.exitCode()).isZero();
    assertThat(result.findValuesAsText("u")).containsExactly("trusted", "woven", "process");
    assertThat(result.findValues("eventsPerSecond")).hasSize(3).allMatch(rate -> rate.asLong() > 0);
    assertThat(result.get("safest").asInt()).isEqualTo(3);
    assertThat(
            result
                .at("/plans/" + (result.get("fastest").asInt() - 1) + "/eventsPerSecond")
                .asLong())
        .isEqualTo(
            result.findValues("eventsPerSecond").stream()
                .mapToLong(JsonNode::asLong)
                .max()
                .orElseThrow());
    assertThat(folder).isDirectoryNotContaining("glob:**{out.jsonl,state.json}");
  }

  @Test
  void aBudgetThatNoPlanMeetsIsAFailure() throws IOException {
    Outcome outcome =
        defcon(
            "explore",
            doubler("stdin", "process"),
            "--input",
            "in=" + folder.resolve("in.jsonl"),
            "--seconds",
            0,
            "--max-latency",
            "0us");

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out())
        .contains(
            "within the budget: none", "needs: plan 1", "u: {isolation: process, jvm: child-1}");
  }

  @Test
  void aPlanThatTheSandboxRefusesIsNoAnswer() throws IOException {
    Path file = doubler("in.jsonl", "trusted");
    jar("System.getenv();");

    JsonNode result = defcon("explore", file, "--seconds", 0, "--json").json();

    assertThat(result.findValuesAsText("failure")).hasSize(2);
    assertThat(result.get("safest").asInt()).isEqualTo(1);
  }

  @Test
  void exceptionsAreReportedAndAPlanWithNothingElseIsNoAnswer() throws IOException {
    Path file = doubler("in.jsonl", "process");
    Path input = folder.resolve("in.jsonl");

    Files.writeString(input, "{\"n\":1}\n{\"n\":1.5}\n");
    Outcome some = defcon("explore", file, "--seconds", 0);
    Files.writeString(input, "{\"n\":1.5}\n");
    Outcome all = defcon("explore", file, "--seconds", 0);

    assertThat(some.exitCode()).isZero();
    assertThat(some.err())
        .contains("only 2 events")
        .containsOnlyOnce("u: exception: 1 in a replay");
    assertThat(all.exitCode()).isEqualTo(1);
    assertThat(all.out()).containsPattern("u threw on every event, first .*Exception");
  }

  @Test
  void anEmptyRecordingIsRefused() throws IOException {
    Path file = doubler("in.jsonl", "woven");
    Files.writeString(folder.resolve("in.jsonl"), "\n");

    assertThat(defcon("explore", file).err()).contains("the inputs are empty");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --seconds=0          | stdin cannot be replayed
          --input=inn=x        | did you mean 'in'?
          --input=in=x         | there is no such file
          --input=in=.         | . is not a plain file
          --input=x            | such as feed=day.jsonl
          --input=in=x --input=in=y | 'in' twice
          --seconds=1s         | such as 2
          --max-latency=5      | with us, ms or s
          --max-plans=1        | from 2 to
          --min-throughput=NaN | a number from 0
          """)
  void aWrongArgumentIsNamed(String argument, String expected) throws IOException {
    Path file = deployment("ports: {in: {label: public, read: stdin}}\nunits: {u: {jar: u.jar}}");
    Outcome outcome =
        defcon(Stream.concat(Stream.of("explore", file), Stream.of(argument.split(" "))).toArray());

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains(expected);
  }
}
