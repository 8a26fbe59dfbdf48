package io.defcon.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.demo.market.Pair;
import io.defcon.demo.market.SyntheticMarket;
import io.defcon.demo.ticks.Tick;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this JVM, on files that it makes. */
abstract class DemoRuns {
  @TempDir Path folder;

  record Outcome(int exitCode, String out, String err) {
    ObjectNode json() throws IOException {
      assertThat(exitCode).as(err + out).isZero();
      return (ObjectNode) new ObjectMapper().readTree(out);
    }
  }

  static Outcome demo(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        TradingDemo.command()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Outcome(code, out.toString(), err.toString());
  }

  String market() throws IOException {
    return market("A");
  }

  /** A generated market in that symbol and B, with a tick every 100 ms. */
  String market(String first) throws IOException {
    List<String> rows = new ArrayList<>(List.of("time,symbol,price,size"));
    for (Tick tick : SyntheticMarket.generate(List.of(new Pair(first, "B")), 3)) {
      rows.add(
          "%s,\"%s\",%s,%s"
              .formatted(
                  Instant.EPOCH.plusMillis(100L * rows.size()),
                  tick.symbol().replace("\"", "\"\""),
                  tick.price(),
                  tick.size()));
    }
    return Files.write(folder.resolve("market.csv"), rows).toString();
  }

  /** A jar with a unit for each body of {@code start}, named My0 and on. A body is on line 2. */
  String strategy(String... bodies) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    for (int i = 0; i < bodies.length; i++) {
      Path source =
          Files.writeString(
              folder.resolve("My" + i + ".java"),
              "import io.defcon.*; public class My"
                  + i
                  + " implements Unit { public void start(UnitContext c) {\n"
                  + bodies[i]
                  + "} }");
      tool(
          "javac",
          "-proc:none",
          "-cp",
          System.getProperty("java.class.path"),
          "-d",
          classes.toString(),
          source.toString());
    }
    String jar = classes + ".jar";
    tool("jar", "--create", "--file", jar, "-C", classes.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
