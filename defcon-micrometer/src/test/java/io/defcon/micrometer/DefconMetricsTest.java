package io.defcon.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DefconMetricsTest {
  /** Answers each question, and throws on a bad one. */
  public static class Answerer implements Unit {
    @Override
    public void start(UnitContext context) {
      context.subscribe(
          Filter.exists("question"),
          event ->
              context.publish(context.createEvent().addPart("answer", event.getLong("question"))));
    }
  }

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Simulation defcon = Defcon.builder().measureUsage().buildSimulation(Instant.EPOCH);
  private final UnitHandle unit = defcon.deployTrusted("answerer", UnitSpec.of(Answerer.class));

  @Test
  void metersFollowTheCountersThoughNobodyKeepsTheBinder() {
    DefconMetrics.of(unit).bindTo(registry);
    DefconMetrics.of("main", defcon).bindTo(registry);
    System.gc();
    defcon.run();
    Port port = defcon.openPort("asker", Label.PUBLIC);
    Stream.of(1, 2, "three")
        .forEach(question -> port.publish(port.createEvent().addPart("question", question)));
    assertThat(registry.get("defcon.runtime.backlog").gauge().value()).isEqualTo(3);

    defcon.run();

    assertThat(count("deliveries")).isEqualTo(3);
    assertThat(count("published")).isEqualTo(2);
    assertThat(count("exceptions")).isEqualTo(1);
    assertThat(count("allocated")).isPositive();
    assertThat(
            registry
                .get("defcon.runtime.deliveries")
                .tag("runtime", "main")
                .functionCounter()
                .count())
        .isEqualTo(3);
    assertThat(registry.get("defcon.runtime.backlog").gauge().value()).isZero();
  }

  @Test
  void closingRemovesTheMeters() {
    DefconMetrics metrics = DefconMetrics.of(unit);
    metrics.bindTo(registry);
    assertThat(registry.getMeters()).hasSize(10);

    metrics.close();

    assertThat(registry.getMeters()).isEmpty();
  }

  private double count(String name) {
    return registry.get("defcon.unit." + name).tag("unit", "answerer").functionCounter().count();
  }
}
