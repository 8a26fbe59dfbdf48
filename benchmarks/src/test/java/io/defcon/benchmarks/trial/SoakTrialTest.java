package io.defcon.benchmarks.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SoakTrialTest {
  private static List<String> growth(IntFunction<SoakTrial.Sample> samples) {
    return SoakTrial.growth(IntStream.range(0, 16).mapToObj(samples).toList());
  }

  @Test
  void steadyGrowthOfAnyKindIsAFault() {
    assertThat(growth(i -> new SoakTrial.Sample(i, 20 + i / 2.0, 30, 9)))
        .singleElement()
        .asString()
        .contains("heap");
    assertThat(growth(i -> new SoakTrial.Sample(i, 20, 30 + i / 4.0, 9)))
        .singleElement()
        .asString()
        .contains("metaspace");
    assertThat(growth(i -> new SoakTrial.Sample(i, 20, 30, 9 + i / 4)))
        .singleElement()
        .asString()
        .contains("threads");
  }

  @Test
  void warmingUpAndASawToothAreNot() {
    assertThat(growth(i -> new SoakTrial.Sample(i, Math.min(i, 4) * 10, 30 + i % 3, 9))).isEmpty();
  }
}
