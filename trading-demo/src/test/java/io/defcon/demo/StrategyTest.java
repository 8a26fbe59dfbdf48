package io.defcon.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class StrategyTest extends DemoRuns {
  private static final String FLIP =
      """
      int[] ticks = {0};
      c.subscribe(Filter.parse("type = 'tick' AND symbol = 'A'"), tick -> {
        if (ticks[0]++ % 20 == 0) {
          c.publish(c.createEvent().addPart("type", "target").addPart("symbol", "A")
              .addPart("position", ticks[0] % 40 == 1 ? 1000 : -1000)
              .addPart("limit", tick.getDouble("price") * (ticks[0] % 40 == 1 ? 1.01 : 0.99)));
        }
      });
      """;

  private Outcome overThreeTicks(String jar, String... more) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("day.csv"),
            """
            time,symbol,price
            2020-01-01T10:00:00Z,B,50
            2020-01-01T10:01:00Z,A,100
            2020-01-01T10:02:00Z,A,107.5
            """);
    return run(
        List.of("--ticks", file.toString(), "--pair", "A/B", "--traders", "1", "--strategy", jar),
        more);
  }

  private static Outcome run(List<String> arguments, String... more) {
    return demo(
        Stream.of(arguments, List.of("--json"), List.of(more))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private static String onFirstTickOfA(String parts) {
    return "c.subscribe(Filter.parse(\"type = 'tick' AND price = 100\"), tick ->"
        + " c.publish(c.createEvent().addPart(\"type\", \"target\")"
        + parts.replace('\'', '"')
        + "));";
  }

  @Test
  void aTargetBecomesAnOrderAFillAndAProfit() throws IOException {
    Outcome outcome =
        overThreeTicks(
            strategy(
                onFirstTickOfA(
                        ".addPart('symbol', c.config('first', String.class)).addPart('position', -30)")
                    + "c.subscribe(Filter.eq(\"type\", \"fill\"), fill -> c.log(fill.toString()));"));

    assertThat(outcome.json().get("strategy"))
        .hasToString(
            "{\"unit\":\"My0\",\"orders\":1,\"fills\":1,\"positions\":{\"A\":-30},\"pnl\":-225,\"rank\":2}");
    assertThat(outcome.err())
        .contains("strategy: Event{type=fill, symbol=A, quantity=-30, price=100, position=-30}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        ".addPart('position', 1) | one part 'symbol'",
        ".addPart('symbol', 'Z').addPart('position', 1) | 'Z' has had no tick",
        ".addPart('symbol', 'A').addPart('position', 1.5) | whole number",
        ".addPart('symbol', 'A').addPart('position', Long.MIN_VALUE) | whole number",
        ".addPart('symbol', 'A').addPart('position', 1).addPart('limit', 111) | within 10%",
        ".addPart('symbol', 'A').addPart('position', 1).addPart('limit', Double.NaN) | within 10%"
      })
  void aBadTargetIsRefusedWithItsReason(String parts, String reason) throws IOException {
    Outcome outcome = overThreeTicks(strategy(onFirstTickOfA(parts)));

    assertThat(outcome.json().get("orders").asInt()).isZero();
    assertThat(outcome.err()).contains(reason, "placed no order");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--workers 2"})
  void itTradesInThePoolAndNeitherReadsNorFoolsTheOthers(String mode) throws IOException {
    String nosy =
        """
        java.util.Set<Object> seen = new java.util.HashSet<>();
        c.subscribe(Filter.any(), event -> event.partNames().stream().filter(seen::add).forEach(name -> c.log("saw " + name)));
        for (String type : "order trade fill signal statement tock".split(" ")) {
          c.publish(c.createEvent().addPart(Label.PUBLIC, "type", type).addPart(Label.PUBLIC, "loot", 1));
        }
        c.schedule(java.time.Duration.ofMillis(1), () -> c.publish(c.createEvent().addPart("type", 7)));
        """;
    Outcome outcome =
        run(
            List.of(
                "--ticks",
                market(),
                "--traders",
                "20",
                "--window",
                "50",
                "--strategy",
                strategy(FLIP + nosy)),
            mode.isEmpty() ? new String[0] : mode.split(" "));

    JsonNode summary = outcome.json();
    assertThat(summary.at("/strategy/fills").asInt())
        .isGreaterThan(summary.at("/strategy/orders").asInt());
    assertThat(
            outcome
                .err()
                .lines()
                .filter(line -> line.startsWith("strategy: saw "))
                .map(line -> line.substring(14)))
        .containsExactlyInAnyOrder("type", "symbol", "price", "quantity", "position", "limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "c.subscribe(Filter.any(), e -> e.getString(\"nope\")); | 1 | (My0.java:2)",
        "throw new IllegalStateException(\"a\\nb\"); | 1 | strategy failed: java.lang.IllegalStateException: a?b",
        "c.subscribe(Filter.any(), e -> c.publish(c.createEvent().addPart(\"x\", 1))); | 1 | its own events",
        "c.getClass().getClassLoader(); } native void escape(); { | 2 | cannot be loaded"
      })
  void aFaultyStrategyEndsTheRunWithTheCause(String body, int exitCode, String cause)
      throws IOException {
    Outcome outcome = overThreeTicks(strategy(body));

    assertThat(outcome.err()).contains(cause);
    assertThat(outcome.exitCode()).isEqualTo(exitCode);
    assertThat(outcome.out()).isEmpty();
  }

  @Test
  void aJarMustHaveOneUnitOrBeToldWhich() throws IOException {
    String two = strategy("", "");

    assertThat(overThreeTicks(two).err()).contains("--strategy-class, as one of [My0, My1]");
    assertThat(overThreeTicks(two, "--strategy-class", "My1").json().at("/strategy/unit").asText())
        .isEqualTo("My1");
    assertThat(overThreeTicks(strategy()).err()).contains("it has no classes");
    assertThat(overThreeTicks("absent.jar").err()).contains("no such file");
    assertThat(overThreeTicks(market()).exitCode()).isEqualTo(2);
  }
}
