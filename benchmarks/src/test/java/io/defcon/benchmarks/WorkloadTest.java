package io.defcon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.Feed;
import io.defcon.benchmarks.workload.Tape;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class WorkloadTest {
  private static final int CYCLES = 10_000 / Workload.CYCLE;
  private static final int FAST = 1_000_000;

  private final Tape tape = new Tape();

  private void assertCounts(Entrant entrant, boolean full, int traders) throws IOException {
    Workload workload = new Workload(traders);
    try (Contestant contestant = entrant.start(workload, tape, full)) {
      Histogram latencies = new Feed(workload, contestant, tape).paced(FAST, CYCLES);
      assertThat(contestant.counts())
          .isEqualTo(new Workload.Counts(10L * traders, 10L * traders, 5L * traders));
      assertThat(latencies.getTotalCount()).isEqualTo(5L * traders);
    }
  }

  @ParameterizedTest
  @EnumSource(Entrant.class)
  void tenThousandTicksGiveTenSignalsTenOrdersAndFiveTradesForEachTrader(Entrant entrant)
      throws IOException {
    assertCounts(entrant, false, Entrant.MULTI_JVM.contains(entrant) ? 2 : 200);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFCON", "NO_SECURITY", "LABELS_FREEZE", "LABELS_CLONE"})
  void theFullWorkloadGivesTheSameAndEveryLaterStep(Entrant entrant) throws IOException {
    assertCounts(entrant, true, 200);
  }

  @Test
  void aRunWithOtherCountsIsVoid() throws IOException {
    try (Contestant contestant = Entrant.GUAVA.start(new Workload(4), tape, false)) {
      assertThatThrownBy(() -> new Feed(new Workload(2), contestant, tape).flatOut(Duration.ZERO))
          .hasMessageContaining("void");
    }
  }
}
