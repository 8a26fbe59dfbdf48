package io.defcon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
  private final Workload workload = new Workload(200);

  @ParameterizedTest
  @ValueSource(strings = {"defcon", "guava"})
  void tenThousandTicksGiveTenSignalsTenOrdersAndFiveTradesForEachTrader(String system)
      throws IOException {
    try (Contestant contestant = Contestant.start(system, workload)) {
      Workload.feed(contestant, 10_000 / Workload.CYCLE);
      assertThat(contestant.counts()).isEqualTo(new Workload.Counts(2_000, 2_000, 1_000));
      workload.check(contestant, 10);
      assertThatThrownBy(() -> workload.check(contestant, 11)).hasMessageContaining("void");
    }
  }
}
