package io.defcon.internal.childjvm;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetainedSizeTest {
  private static final long ENOUGH = 1L << 30;

  @Test
  void whatIsReachedByManyPathsCountsOnce() {
    Object value = "leaf";
    for (int level = 0; level < 60; level++) {
      value = List.of(value, value);
    }
    assertThat(RetainedSize.of(value, ENOUGH)).isBetween(60 * 48L, 10_000L);
  }

  @Test
  void aLargeMemberCountsWhereverItStands() {
    List<Object> list = new ArrayList<>(Collections.nCopies(5_000, 1L));
    list.add("x".repeat(1 << 20));
    Map<Integer, String> map =
        IntStream.range(0, 300).boxed().collect(Collectors.toMap(i -> i, i -> "x".repeat(10_000)));

    assertThat(RetainedSize.of(list, ENOUGH)).isGreaterThan(1 << 20);
    assertThat(RetainedSize.of(map, ENOUGH)).isGreaterThan(3_000_000);
  }

  @Test
  void itStopsWhenItHasSeenEnough() {
    assertThat(RetainedSize.of(Collections.nCopies(Integer.MAX_VALUE, 1L), 1_000))
        .isBetween(1_001L, 1_100L);
  }

  /** Adds a large part to each event that it gets. */
  public static class Amender implements Unit {
    @Override
    public void start(UnitContext context) {
      context.subscribe(
          Filter.exists("first"),
          event -> context.release(event.addPart("added", "x".repeat(100_000))));
    }
  }

  @Test
  void anEventCountsItsHiddenPartsAndThoseThatWereAdded() {
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      simulation.deployTrusted("amender", UnitSpec.of(Amender.class));
      Port port = simulation.openPort("port", Label.PUBLIC);
      List<Long> sizes = new ArrayList<>();
      port.subscribe(
          Filter.exists("added"), event -> sizes.add(RetainedSize.behind(event, ENOUGH)));
      port.publish(
          port.createEvent()
              .addPart("first", 1)
              .addSecretPart("hidden", "x".repeat(200_000), simulation.createTag("red")));
      simulation.run();

      assertThat(sizes).singleElement().matches(size -> size > 300_000 && size < 302_000);
    }
  }
}
