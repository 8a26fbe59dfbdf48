package io.defcon.host;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.UnitSpec;
import io.defcon.testing.RuntimeTest;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest extends RuntimeTest {
  private final UnitSpec reporter = unit(c -> seen.add(Thread.currentThread().getName()));

  @Override
  protected int workers() {
    return 3;
  }

  @Test
  void aDeploymentAndItsChildrenRunOnTheWorkerThatTheHostNames() {
    List.of(2, 2, 0).forEach(number -> deploy(reporter.worker(number)));
    deploy(unit(c -> c.instantiateUnit(reporter)).worker(1));
    assertThat(seen)
        .containsExactly(
            "defcon-worker-2", "defcon-worker-2", "defcon-worker-0", "defcon-worker-1");
  }

  @Test
  void aWorkerThatDoesNotExistIsRefusedExceptInASimulation() {
    assertThatThrownBy(() -> deploy(reporter.worker(3))).hasMessageContaining("the last is 2");
    assertThatThrownBy(() -> reporter.worker(-1)).hasMessageContaining("from 0");
    assertThat(seen).isEmpty();
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      assertThat(simulation.deployTrusted("unit", reporter.worker(3)).awaitStarted(PATIENCE))
          .isTrue();
    }
  }

  @Test
  void neitherAChildNorAReplacementCanGoToAnother() {
    UnitHandle parent =
        deploy(
            unit(c -> c.subscribe(Filter.any(), e -> c.instantiateUnit(reporter.worker(2))))
                .worker(1));
    send("go");
    assertThat(take(heard.exceptions).get(0)).hasMessageContaining("for the host");
    assertThatThrownBy(() -> parent.replace(reporter.worker(2))).hasMessageContaining("keeps");
    parent.replace(reporter.worker(1));
    settle();
    assertThat(seen).containsExactly("defcon-worker-1");
  }
}
