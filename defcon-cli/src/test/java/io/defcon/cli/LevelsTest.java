package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class LevelsTest extends CommandRuns {
  private static final String PORTS =
      """
      tags: [a]
      ports:
        in: {label: public, read: stdin}
        out: {label: {secrecy: a}, write: stdout, filter: twice > 0}
        rival: {label: public, write: rival.jsonl, filter: twice > 0}
      units:
      """;
  private static final String DOUBLER =
      "c.subscribe(Filter.parse(\"n > 0\"), e -> c.publish(c.createEvent().addPart(\"twice\", 2 * e.get(\"n\", Long.class))));";

  @ParameterizedTest
  @ValueSource(strings = {"trusted", "woven", "process"})
  void oneJarGivesTheSameAtEachLevel(String level) throws IOException {
    jar(DOUBLER);

    Outcome outcome =
        withInput(
            "{\"n\":1}\n{\"n\":21}\n",
            "run",
            deployment(
                PORTS + "  u: {jar: unit.jar, input: {secrecy: a}, isolation: " + level + "}"));

    assertThat(outcome.out()).isEqualTo("{\"twice\":2}\n{\"twice\":42}\n");
    assertThat(outcome.exitCode()).isZero();
    assertThat(folder.resolve("rival.jsonl")).isEmptyFile();
  }

  @ParameterizedTest
  @CsvSource({"trusted, 0", "woven, 2", "process, 2"})
  void onlyATrustedUnitEscapesTheSandbox(String level, int exitCode) throws IOException {
    jar("System.getenv();");

    assertThat(
            defcon("run", deployment(PORTS + "  u: {jar: unit.jar, isolation: " + level + "}"))
                .exitCode())
        .isEqualTo(exitCode);
  }

  @Test
  void trustInOneUnitDoesNotExtendToAnotherOfItsJar() throws IOException {
    jar("System.getenv();");

    Outcome outcome =
        defcon(
            "run",
            deployment(
                "jars: {j: unit.jar}\n"
                    + PORTS
                    + "  u: {jar: j, isolation: trusted}\n  v: {jar: j}"));

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("getenv");
  }

  @Test
  void aChildThatRunsOutOfMemoryFailsItsOwnUnitAlone() throws IOException {
    jar(
        "Unit",
        "java.util.List<byte[]> kept = new java.util.ArrayList<>();",
        "if (c.config(\"greedy\", Boolean.class)) { c.subscribe(Filter.parse(\"n > 0\"), e -> { for (int i = 0; i < 12; i++) { kept.add(new byte[1 << 20]); } }); } else { "
            + DOUBLER
            + " }");
    Path file =
        deployment(
            PORTS
                + """
          greedy: {jar: unit.jar, config: {greedy: true}, isolation: process, heap-mib: 32}
          modest: {jar: unit.jar, config: {greedy: false}, isolation: process, apart-from: greedy}
        """);

    Outcome outcome = withInput("{\"n\":1}\n".repeat(10), "run", file);

    assertThat(outcome.out()).isEqualTo("{\"twice\":2}\n".repeat(10));
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err())
        .containsPattern("greedy.*memory.*it holds greedy: 'heap-mib'")
        .doesNotContainPattern("modest.*memory");
  }
}
