package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command as a user would, in a folder of its own. */
abstract class CommandRuns {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;
  final List<Process> launched = new ArrayList<>();

  record Outcome(int exitCode, String out, String err) {
    JsonNode json() throws IOException {
      return JSON.readTree(out);
    }
  }

  static Outcome defcon(Object... arguments) {
    return withInput("", arguments);
  }

  static Outcome withInput(String input, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code =
        Main.run(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err,
            Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Outcome(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The command in a JVM of its own, whose messages go to {@link #log}. */
  Process launch(String jvmOption, Object... arguments) throws IOException {
    return launch(Redirect.appendTo(log().toFile()), jvmOption, arguments);
  }

  Process launch(Redirect messages, String jvmOption, Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                jvmOption,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    Process process = new ProcessBuilder(command).redirectError(messages).start();
    launched.add(process);
    return process;
  }

  Path log() {
    return folder.resolve("log");
  }

  @AfterEach
  void endProcesses() {
    launched.forEach(Process::destroyForcibly);
  }

  Path deployment(String text) throws IOException {
    return Files.writeString(folder.resolve("d.yaml"), "version: 1\n" + text);
  }

  /** Builds unit.jar, whose unit has this in its {@code start}, from line 3. */
  Path jar(String start) throws IOException {
    return jar("Unit", "", start);
  }

  Path jar(String kind, String members, String start) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Mine.java"),
            "package acme; import io.defcon.*;\npublic class Mine implements "
                + kind
                + " { "
                + members
                + " public void start(UnitContext c) {\n"
                + start
                + "}}");
    Path classes = Files.createTempDirectory(folder, "classes");
    Path jar = folder.resolve("unit.jar");
    tool(
        "javac",
        "-cp",
        defcon("classpath").out().strip(),
        "-d",
        classes.toString(),
        source.toString());
    tool("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
