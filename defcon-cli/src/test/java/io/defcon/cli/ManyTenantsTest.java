package io.defcon.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reviewing ten times the tenants allocates no more than about ten times as much. */
@Tag("slow")
class ManyTenantsTest extends CommandRuns {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** The sections of a file. A line with # is repeated for each tenant, and * is all their tags. */
  enum Kind {
    APART(
        "units:",
        "  u#: {jar: j, input: {secrecy: t#}}",
        "ports:",
        "  p#: {label: {secrecy: t#}, read: in, write: stdout}"),
    HUBS(
        "units:",
        "  u#: {jar: j, input: {secrecy: t#}}",
        "  hub: {jar: j, input: {secrecy: [*]}}",
        "  above: {jar: j, input: {secrecy: [*]}, output: {secrecy: shared}}"),
    DECLASSIFIERS("units:", "  u#: {jar: j, input: {secrecy: shared}, declassify: shared}"),
    GIVERS("units:", "  u#: {jar: j, input: {secrecy: t#}, grants: {t#: delegate-remove}}"),
    ENDORSERS(
        "units:",
        "  u#: {jar: j, output: {integrity: t#}}",
        "ports:",
        "  feed: {label: public, read: in}",
        "  p#: {label: {integrity: t#}, write: stdout}",
        "retain:",
        "  - {filter: a = 1, key: a, endorsed-by: t#}"),
    GATES("gates:", "  g#: {files: files/#, label: {secrecy: t#}}"),
    CLIENTS(
        "gateway:",
        "  tls: {certificate: c.pem, key: k.pem}",
        "  groups:",
        "    g#: {publish-to: t#}",
        "  audiences:",
        "    t#: g#",
        "  clients:",
        "    c#: {groups: g#, certificate: CN=c#}");

    private final String text;

    Kind(String... lines) {
      text = "tags: [shared, *]\njars: {j: j.jar}\n" + String.join("\n", lines);
    }
  }

  private Path file(Kind kind, int tenants) throws IOException {
    String tags = each(tenants, i -> "t" + i).collect(joining(", "));
    return deployment(
        kind.text
            .lines()
            .flatMap(
                line ->
                    line.contains("#")
                        ? each(tenants, i -> line.replace("#", "" + i))
                        : Stream.of(line.replace("*", tags)))
            .collect(joining("\n")));
  }

  private static Stream<String> each(int tenants, IntFunction<String> text) {
    return IntStream.range(0, tenants).mapToObj(text);
  }

  private long allocated(String command, Path file) {
    String[] arguments =
        Stream.concat(Stream.of(command.split(" ")), Stream.of(file.toString()))
            .toArray(String[]::new);
    long before = THREADS.getCurrentThreadAllocatedBytes();
    assertThat(
            Main.run(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                System.err,
                arguments))
        .isZero();
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  @ParameterizedTest
  @CsvSource({
    "APART, flows",
    "APART, flows --json",
    "APART, flows --diagram dot",
    "APART, plan",
    "HUBS, flows",
    "DECLASSIFIERS, flows",
    "GIVERS, flows --json --diagram mermaid",
    "ENDORSERS, flows",
    "GATES, flows",
    "CLIENTS, flows"
  })
  void theCostGrowsWithTheFile(Kind kind, String command) throws IOException {
    allocated(command, file(kind, 2));
    long small = allocated(command, file(kind, 200));
    assertThat(allocated(command, file(kind, 2_000))).isLessThan(13 * small);
  }

  @Test
  void theTextCountsOverAThousandWhoCanNeverLearnAndJsonNamesThem() throws IOException {
    Path file = file(Kind.APART, 502);
    assertThat(defcon("flows", file).out())
        .contains("Tag t7\n  can read: u7, p7\n  can never learn: (everyone else: 1002)\n");
    JsonNode never = defcon("flows", "--json", file).json().at("/inputs/p0/never");
    assertThat(never.valueStream().map(JsonNode::asText))
        .hasSize(1_002)
        .startsWith("u1", "u2")
        .endsWith("p501")
        .doesNotContain("u0", "p0");
  }

  @Test
  void routesThatDoubleAtEachStepAreRefusedBeforeAnythingIsPrinted() throws IOException {
    String step =
        "{jar: j, input: {secrecy: t%1$d}, declassify: t%1$d, output: {secrecy: t%2$d}}\n";
    String units =
        each(40, i -> ("  a%1$d: " + step + "  b%1$d: " + step).formatted(i, i + 1))
            .collect(joining());
    String tags = each(41, i -> "t" + i).collect(joining(", "));
    Outcome outcome =
        defcon("flows", deployment("tags: [" + tags + "]\njars: {j: j.jar}\nunits:\n" + units));
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("too many routes");
    assertThat(outcome.out()).isEmpty();
  }
}
