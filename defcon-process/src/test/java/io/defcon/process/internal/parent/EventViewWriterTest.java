package io.defcon.process.internal.parent;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Each name or value that a view lacks costs its reader a round trip. */
class EventViewWriterTest {
  private static final int HEAD = 3;

  private static List<Object> viewOf(int parts, Object value) {
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      Event event = simulation.openPort("port", Label.PUBLIC).createEvent();
      for (int i = 0; i < parts; i++) {
        event.addPart("n" + i, value);
      }
      List<Object> view = new ArrayList<>();
      EventViewWriter.write(
          event, true, new ParentReferences(new MemoryAccount(32 << 20), Map.of()), view);
      return view.subList(HEAD, view.size());
    }
  }

  @Test
  void anEventAtTheLimitOfPartsNeedsNoRoundTrip() {
    assertThat(viewOf(1_024, 7L)).hasSize(2 * 1_024).doesNotContainNull();
  }

  @Test
  void onlySoManyLongValuesAreSentUnasked() {
    List<Object> view = viewOf(1_024, "x".repeat(1_900));
    assertThat(view).hasSize(2 * 1_024);
    assertThat(view.stream().filter(Objects::isNull).count()).isBetween(800L, 900L);
  }
}
