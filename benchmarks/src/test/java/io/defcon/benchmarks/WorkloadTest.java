package io.defcon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.ContestantKind;
import io.defcon.benchmarks.workload.TickSender;
import io.defcon.benchmarks.workload.TradeCounter;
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

  private final TradeCounter counter = new TradeCounter();

  private void assertCounts(ContestantKind kind, boolean full, int traders) throws IOException {
    Workload workload = new Workload(traders);
    try (Contestant contestant = Trial.start(kind, workload, counter, full)) {
      Histogram latencies = new TickSender(workload, contestant, counter).paced(FAST, CYCLES);
      assertThat(contestant.counts())
          .isEqualTo(new Workload.Counts(10L * traders, 10L * traders, 5L * traders));
      assertThat(latencies.getTotalCount()).isEqualTo(5L * traders);
    }
  }

  @ParameterizedTest
  @EnumSource(ContestantKind.class)
  void tenThousandTicksGiveTenSignalsTenOrdersAndFiveTradesForEachTrader(ContestantKind kind)
      throws IOException {
    assertCounts(kind, false, ContestantKind.MULTI_JVM.contains(kind) ? 2 : 200);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFCON", "NO_SECURITY", "LABELS_FREEZE", "LABELS_CLONE"})
  void theFullWorkloadGivesTheSameAndEveryLaterStep(ContestantKind kind) throws IOException {
    assertCounts(kind, true, 200);
  }

  @Test
  void aRunWithOtherCountsIsVoid() throws IOException {
    try (Contestant contestant =
        Trial.start(ContestantKind.GUAVA, new Workload(4), counter, false)) {
      assertThatThrownBy(
              () -> new TickSender(new Workload(2), contestant, counter).flatOut(Duration.ZERO))
          .hasMessageContaining("void");
    }
  }
}
