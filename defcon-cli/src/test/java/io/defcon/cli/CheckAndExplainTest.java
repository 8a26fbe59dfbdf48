package io.defcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckAndExplainTest extends CommandRuns {
  @Test
  void aJarThatLoadsListsItsUnits() throws IOException {
    Path jar = jar("");

    assertThat(defcon("check", jar))
        .isEqualTo(new Outcome(0, jar + " loads. Units: acme.Mine\n", ""));
    assertThat(defcon("--json", "check", jar).json().at("/units/0").asText())
        .isEqualTo("acme.Mine");
  }

  @Test
  void eachViolationHasItsFileAndLine() throws IOException {
    Path jar = jar("System.getenv();\nnew Thread();");

    Outcome outcome = defcon("check", jar);

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out())
        .containsPattern("(?m)^acme/Mine.java:3: error: .*System.getenv")
        .containsPattern("(?m)^acme/Mine.java:4: error: .*Thread");
    assertThat(defcon("check", jar, "--json").json().at("/errors/0/line").asInt()).isEqualTo(3);
  }

  @Test
  void whatIsNoJarIsNamed() throws IOException {
    assertThat(defcon("check", "none.jar"))
        .extracting(Outcome::exitCode, Outcome::err)
        .containsExactly(
            2, "none.jar: error: there is no such file; check the path, or build the jar\n");
    assertThat(defcon("check", folder).err()).contains("this is a folder");
    assertThat(defcon("check", deployment("")).exitCode()).isNotZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      java.lang.System#getenv | java.lang.System#getenv(String): DENY
      System.getenv() | instead: use UnitContext.config
      java.lang.Integer#getInteger | path: java.lang.Integer.getInteger > java.lang.System.getProperty
      java.lang.System#nanoTime | INTERCEPT
      java.util.ArrayList#stream | java.util.Collection#stream(): ALLOW
      java.util.Map.Entry::getKey | java.util.Map$Entry#getKey(): ALLOW
      java.io.File#new | java.io.File#new(String): DENY
      java.sql.DriverManager#getConnection | DENY
      """)
  void aMemberHasItsVerdict(String member, String expected) {
    assertThat(defcon("explain", member).out()).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java.lang.System#getEnv", "com.acme.Mine#start", "getenv", "#", "..#x"})
  void anUnknownMemberIsAnError(String member) {
    assertThat(defcon("explain", member).exitCode()).isEqualTo(2);
  }

  @Test
  void theCommandLineIsConventional() {
    assertThat(defcon("--version").out()).matches("defcon \\d\\S+\\s+");
    assertThat(defcon("run", "--help").out()).contains("--keep-running", "--json");
    assertThat(defcon().exitCode()).isEqualTo(2);
    assertThat(defcon("flow").err()).contains("did you mean flows");
    assertThat(defcon("run", "--json").err()).startsWith("{\"version\":1,\"kind\":\"error\"");
  }
}
