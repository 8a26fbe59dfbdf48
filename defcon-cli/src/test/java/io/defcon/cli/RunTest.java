package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest extends CommandRuns {
  private static final String PIPE =
      """
      tags: [a]
      ports:
        in: {label: public, read: stdin}
        out: {label: public, write: stdout}
      """;

  private static final String ONE_UNIT =
      """
      tags: [a, b]
      ports:
        in: {label: public, read: stdin}
        out: {label: {secrecy: a}, write: stdout, filter: said IS NOT NULL}
        rival: {label: public, write: stdout, filter: said IS NOT NULL}
      units:
        mine:
          jar: unit.jar
          input: {secrecy: a}
      """;

  @Test
  void everyKindOfValueComesOutAsItWentIn() throws IOException {
    String line =
        "{\"s\":\"\u00E9\\u009b\\n\",\"n\":-9007199254740993,\"big\":123456789012345678901234567890,\"d\":13.80,\"b\":true,\"l\":[1,[]],\"m\":{\"$$tag\":\"a\"},\"t\":{\"$tag\":\"a\"},\"v\":{\"$versions\":[1,2]}}\n";

    assertThat(withInput(line, "run", deployment(PIPE)).out()).isEqualTo(line);
  }

  @Test
  void aBadLineIsNamedAndTheRestGoOn() throws IOException {
    String input =
        "\uFEFF{\"n\":1}\r\n\r\n{n}\r[1]\n{\"t\":{\"$tag\":\"b\"}}\n"
            + "x".repeat(3 << 20)
            + "\n{\"a\":1,\"a\":2}\n{\"e\":1e999999999}\n{\"d\":"
            + "[".repeat(9_999)
            + "\n{\"n\":2,\"none\":null}";

    Outcome outcome = withInput(input, "run", deployment(PIPE));

    assertThat(outcome.out()).isEqualTo("{\"n\":1}\n{\"n\":2}\n");
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err())
        .containsSubsequence(
            "stdin:3:2: error",
            "stdin:4: error",
            "stdin:5: error: unknown tag 'b'",
            "stdin:6: error: the line is over 1 MiB",
            "stdin:7",
            "stdin:8",
            "stdin:9",
            "in: published 2, refused 7");
  }

  @Test
  void labelsAndConfigReachTheUnitAndItsSilenceIsExplained() throws IOException {
    jar(
        "c.subscribe(Filter.exists(\"n\"), e -> c.publish(c.createEvent().addPart(\"said\", c.config(\"all\", Object.class))));");
    Path file =
        deployment(
            ONE_UNIT
                + "    config: {all: [1, 1.50, '1', 007, no, true, !duration 5s, {t: !tag b}]}\n");

    Outcome outcome = withInput("{\"n\":1}", "run", file, "--explain", "rival");

    assertThat(outcome.out())
        .isEqualTo(
            "{\"said\":[1,1.50,\"1\",\"007\",\"no\",true,\"PT5S\",{\"t\":{\"$tag\":\"b\"}}]}\n");
    assertThat(outcome.err())
        .contains(
            "The part 'said' is hidden from rival: it is secret to 'a'",
            "mine: got 1, published 1");
    assertThat(outcome.exitCode()).isZero();
  }

  @Test
  void tagsKeepTheirIdentityWhileOthersComeAndGo() throws IOException {
    jar("c.publish(c.createEvent().addPart(\"said\", c.inputLabel().toString()));");
    Path state = folder.resolve("d.state.json");
    String first = defcon("run", deployment(ONE_UNIT)).out();
    defcon("run", deployment(PIPE.replace("[a]", "[c]")));

    assertThat(defcon("run", deployment(ONE_UNIT)).out()).isEqualTo(first).contains("tag:");
    assertThat(JSON.readTree(state.toFile()).get("tags")).hasSize(3);
    Files.delete(state);
    assertThat(defcon("run", deployment(ONE_UNIT)).out()).isNotEqualTo(first);
  }

  @Test
  void aStateFileOfVersionOneGivesTheTagThatItAlwaysHas() throws IOException {
    jar(
        "c.publish(c.createEvent().addPart(\"said\", c.inputLabel().secrecy().iterator().next().toString()));");
    Files.writeString(
        folder.resolve("d.state.json"),
        "{\"version\": 1, \"tags\": {\"a\": \"3f2c8a1e-5b7d-4c90-a6e3-0d1f9b8c7a65\"}}");

    assertThat(defcon("run", deployment(ONE_UNIT)).out())
        .isEqualTo("{\"said\":\"tag:6fc2a273eea6cd34\"}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"version\": 1, \"ta",
        "{\"version\": 2}",
        "{\"version\": 1, \"tags\": {\"x\": 1}}",
        "{\"version\": 1, \"tags\": {\"x\": \"3f2c8a1e-5b7d-4c90-a6e3-0d1f9b8c7a65\", \"y\": \"3f2c8a1e-5b7d-4c90-a6e3-0d1f9b8c7a65\"}}"
      })
  void aStateFileThatCannotBeUsedIsLeftAlone(String contents) throws IOException {
    Path state = Files.writeString(folder.resolve("d.state.json"), contents);

    assertThat(defcon("run", deployment(PIPE)).exitCode()).isEqualTo(2);
    assertThat(state).hasContent(contents);
  }

  @Test
  void noInputIsReadIfAUnitDoesNotStart() throws IOException {
    jar("throw new IllegalStateException(\"no\\nway\");");

    Outcome outcome = withInput("{\"said\":1}", "run", deployment(ONE_UNIT));

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err())
        .contains("no\\nway, at acme.Mine.start(Mine.java:3)", "did not start");
  }

  @Test
  void aWrongClassOrARefusedJarHasItsLine() throws IOException {
    jar("");
    assertThat(defcon("run", deployment(ONE_UNIT + "    class: Mine")).err())
        .contains("d.yaml:11:12: error", "did you mean 'acme.Mine'?");
    jar("System.exit(0);");
    assertThat(defcon("run", deployment(ONE_UNIT)).err())
        .contains("acme/Mine.java:3: error", "d.yaml:9:10: error");
  }

  @Test
  void aValueThatIsTooLongForALineIsLeftOut() throws IOException {
    jar(
        """
        Object v = "leaf";
        for (int i = 0; i < 19; i++) { var l = new FreezableList<Object>(); l.add(v); l.add(v); v = l; }
        c.publish(c.createEvent().addPart("said", v));
        c.publish(c.createEvent().addPart("said", c.createTag("a secret")));
        """);

    Outcome outcome = defcon("run", deployment(ONE_UNIT));

    assertThat(outcome.err()).contains("over 1 MiB as JSON");
    assertThat(outcome.out()).matches("\\{\"said\":\\{\"\\$tag\":\"tag:\\w+\"}}\n");
  }

  @Test
  void filesAreReadInOrderAndAddedToAndTheAuditTrailIsKept() throws IOException {
    jar("c.changeOutLabel(LabelChange.ADD_INTEGRITY, c.createTag(\"own\"));");
    String many =
        IntStream.range(0, 100_000)
            .mapToObj(n -> "{\"n\":" + n + "}\n")
            .collect(Collectors.joining());
    Files.writeString(folder.resolve("1.jsonl"), many);
    Files.writeString(folder.resolve("2.jsonl"), "\uFEFF{\"n\":-1}\r\n", UTF_16LE);
    Path out = Files.writeString(folder.resolve("out.jsonl"), "{\"cut");

    Outcome outcome =
        defcon(
            "run",
            deployment(
                """
        runtime: {audit: audit.jsonl, workers: 2}
        units: {mine: {jar: unit.jar}}
        ports:
          first: {label: public, read: 1.jsonl}
          second: {label: public, read: 2.jsonl}
          out: {label: public, write: out.jsonl}
        """));

    assertThat(outcome.exitCode()).as(outcome.err()).isZero();
    assertThat(Files.readString(out).equals("{\"cut\n" + many + "{\"n\":-1}\n")).isTrue();
    assertThat(folder.resolve("audit.jsonl"))
        .content()
        .containsSubsequence(
            "\"started\"", "\"tag-created\"", "\"label-changed\"", "\"integrity\":[\"own\"]");
  }

  @Test
  void anEventThatAHandlerThrewOnMakesTheRunExitWith1() throws IOException {
    jar("c.subscribe(Filter.exists(\"n\"), e -> e.getLong(\"n\"));");

    Outcome outcome = withInput("{\"n\":\"ten\"}\n{\"n\":10}", "run", deployment(ONE_UNIT));

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err())
        .contains("mine: got 2, published 0, exceptions 1")
        .doesNotContain(".,");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aNewFileThatHoldsSecretsIsItsOwnersAlone() throws IOException {
    Path file =
        deployment(
            """
            tags: [a]
            runtime: {audit: trail.jsonl}
            ports:
              in: {label: {secrecy: [a], integrity: []}, read: stdin, write: out.jsonl}
            """);

    assertThat(withInput("{\"n\":1}", "run", file).exitCode()).isZero();

    assertThat(folder.resolve("out.jsonl")).hasContent("{\"n\":1}");
    for (String name : List.of("out.jsonl", "trail.jsonl")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(name)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void aRetainRuleThatNobodyCouldMeetIsRefused() throws IOException {
    Path file = deployment(PIPE + "retain: [{filter: n > 0, key: n, endorsed-by: a}]");

    assertThat(defcon("run", file).err()).contains("nobody can endorse with 'a'");
  }
}
