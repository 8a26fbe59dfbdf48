package io.defcon;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.UnitInfo;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest extends RuntimeTest {
  @Test
  void logLinesAndExceptionsGoToTheHostAloneWithTheUnitsLabels() {
    List<Event> events = watch(Label.secret(red), Filter.any());
    deploy(
        unit(c -> {
              c.log("hello");
              c.schedule(
                  Duration.ZERO,
                  () -> {
                    throw new IOException("oops");
                  });
            })
            .input(Label.secret(red))
            .output(Label.endorsed(green)));
    simulation().advance(Duration.ZERO);

    assertThat(events).isEmpty();
    assertThat(heard.lines).containsExactly("hello");
    assertThat(take(heard.exceptions)).singleElement().isInstanceOf(IOException.class);
    assertThat(heard.sources)
        .hasSize(2)
        .allSatisfy(
            unit -> {
              assertThat(unit.inputLabel()).isEqualTo(Label.secret(red));
              assertThat(unit)
                  .hasToString("unit [in: secret red; out: secret red, endorsed green]");
            });
  }

  @Test
  void theDefaultLogKeepsAUnitsTextOnItsOwnLine() {
    List<String> records =
        logged(
            new Listener() {},
            c -> {
              c.log("a\nSEVERE: forged \u001b[2J {0}");
              throw new IOException("b\nSEVERE: forged");
            });
    assertThat(records)
        .hasSize(2)
        .noneMatch(text -> text.contains("\nSEVERE") || text.contains("\u001b"));
    assertThat(records.get(0)).endsWith("a\\nSEVERE: forged \\u001b[2J {0}");
  }

  @Test
  void aListenerThatThrowsReachesNoUnitAndDoesNotFloodTheLog() {
    Listener broken =
        new Listener() {
          @Override
          public void onLog(UnitInfo unit, String line) {
            throw new IllegalStateException();
          }
        };
    List<String> records =
        logged(
            broken,
            c -> {
              IntStream.range(0, 500).forEach(i -> c.log("line"));
              seen.add("unharmed");
            });
    assertThat(seen).containsExactly("unharmed");
    assertThat(records).hasSizeBetween(1, 10);
  }

  private static List<String> logged(Listener listener, Scripts.Start start) {
    List<String> records = new ArrayList<>();
    Logger logger = Logger.getLogger("io.defcon");
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            records.add(record.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    logger.setUseParentHandlers(false);
    try (Simulation run = Defcon.builder().listener(listener).buildSimulation(Instant.EPOCH)) {
      run.deployTrusted("u", unit(start));
    } finally {
      logger.removeHandler(handler);
      logger.setUseParentHandlers(true);
    }
    return records;
  }
}
