package io.defcon.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CommandLineTest {
  private static final String HEAD = "defcon-verdicts 1\njdk " + Runtime.version().feature() + "\n";

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... arguments) {
    return Analyse.run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
  }

  private String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "jdk", ".verdicts"), text).toString();
  }

  @Test
  void diffListsWhatChangedAndNothingElse() throws IOException {
    String before = file(HEAD + "class a.B\n allow f g h same\nclass a.Gone\n");
    String after =
        file(
            HEAD
                + "class a.B extendable\n allow f(I)V h(I)V same\n deny f(J)V | why | instead\n intercept g()V\n");
    assertThat(run("diff", before, after)).isEqualTo(1);
    assertThat(out.toString().lines())
        .containsExactly(
            "a.B: listed -> extendable",
            "a.B#f(J)V: allow -> deny",
            "a.B#g()V: allow -> intercept",
            "a.B#h (other overloads): allow -> unlisted",
            "a.Gone: listed -> unlisted");
    assertThat(run("diff", "17", "17")).isZero();
  }

  @Test
  void theManualsPageIsCurrent() throws IOException {
    assertThat(run("page")).isZero();
    assertThat(
            Files.readAllLines(Path.of("../docs/jdk-members.md"))
                .equals(out.toString().lines().toList()))
        .as("run 'bin/analyse page > docs/jdk-members.md'")
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "diff 17 18, No file ships for JDK 18",
    "diff 17 absent, absent",
    "diff 17 pom.xml, pom.xml:1: expected 'defcon-verdicts 1'",
    "generate absent/file, a folder that exists",
    "explain getenv, CLASS#NAME",
    "explain java.lang.Sistem#getenv, not a class of java.base",
    "explain java.lang.System#getEnv, Check the spelling"
  })
  void aMistakeGetsOneLineWithItsCure(String arguments, String message) {
    assertThat(run(arguments.split(" "))).isEqualTo(2);
    assertThat(err.toString().lines()).singleElement().asString().contains(message);
  }

  /**
   * In a JVM of its own, because the check needs a fresh one and this file lets it change the
   * locale.
   */
  @Test
  void theCheckOfTheStaticsFindsAMemberThatWasWronglyAllowed() throws Exception {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Analyse.class.getName(),
                "statics",
                file(
                    HEAD
                        + "class java.util.Locale\n allow setDefault\nclass java.util.Collection\n allow parallelStream\n"))
            .redirectErrorStream(true)
            .start();
    assertThat(new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .contains(
            "java.util.Locale#defaultLocale has changed",
            "parallelStream() gave a parallel stream");
    assertThat(java.waitFor()).isEqualTo(1);
  }
}
