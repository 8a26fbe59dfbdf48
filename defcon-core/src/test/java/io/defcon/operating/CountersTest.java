package io.defcon.operating;

import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.FailurePolicy;
import io.defcon.Label;
import io.defcon.PullContext;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountersTest extends RuntimeTest {
  private static final int MIB = 1 << 20;

  @Test
  void theRuntimesTotalsOutliveTheDeploymentsThatMadeThem() {
    UnitHandle echo =
        deploy(
            unit(
                c -> c.subscribe(type("x"), e -> c.publish(c.createEvent().addPart("type", "y")))));
    UnitHandle frail =
        deploy(
            unit(c ->
                    c.subscribe(
                        type("y"),
                        e -> {
                          throw new IOException();
                        }))
                .onFailure(FailurePolicy.stop()));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, 3).forEach(n -> port.publish(port.createEvent().addPart("type", "x")));
    assertThat(List.of(defcon.counters().backlog(), echo.counters().backlog())).containsOnly(3L);
    settle();
    echo.undeploy();
    UnitHandle.Counters all = defcon.counters();
    assertThat(
            List.of(
                all.deliveries(), all.published(), all.exceptions(), all.failures(), all.backlog()))
        .containsExactly(4L, 3L, 1L, 1L, 0L);
    assertThat(frail.counters().failures()).isEqualTo(take(heard.failures).size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void usageIsChargedToTheUnitThatCausedIt(boolean pulls) {
    defcon.close();
    defcon = Defcon.builder().listener(heard).measureUsage().build();
    Scripts.Start hungry = c -> c.subscribe(type("x"), e -> seen.add(new byte[16 * MIB]));
    UnitHandle heavy = deploy(pulls ? pull(hungry, PullContext::getEvent) : unit(hungry));
    UnitHandle light = deploy(unit(c -> c.subscribe(type("x"), e -> {})));
    send("x");
    assertThat(heavy.counters().allocatedBytes()).isBetween(16L * MIB, 20L * MIB);
    assertThat(light.counters().allocatedBytes()).isLessThan(MIB);
    assertThat(heavy.counters().cpuTime()).isPositive();
    assertThat(defcon.counters().cpuTime())
        .isEqualTo(heavy.counters().cpuTime().plus(light.counters().cpuTime()));
  }

  @Test
  void aFlightRecordingHasTheCounters(@TempDir Path folder) throws IOException {
    defcon.deployTrusted("recorded", unit(c -> c.subscribe(type("x"), e -> {})));
    send("x");
    Path file = folder.resolve("flight.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("io.defcon.Counters").with("period", "endChunk");
      recording.start();
      recording.stop();
      recording.dump(file);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    RecordedEvent own =
        events.stream()
            .filter(event -> "recorded".equals(event.getString("deployment")))
            .findFirst()
            .orElseThrow();
    assertThat(events)
        .filteredOn(event -> event.getLong("runtime") == own.getLong("runtime"))
        .hasSize(2)
        .allMatch(event -> event.getLong("deliveries") == 1);
  }
}
