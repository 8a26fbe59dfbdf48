package io.defcon.demo.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadModelTest {
  /**
   * The running sums must agree with working each window out in full, flat stretches and jumps
   * included.
   */
  @ParameterizedTest
  @ValueSource(ints = {3, 17, 199})
  void itSignalsAsTheDefinitionSays(int length) {
    Random random = new Random(length);
    SpreadModel model = new SpreadModel(length, 1.9, 0.45);
    List<Double> spreads = new ArrayList<>();
    double spread = 0;
    int direction = 0;
    int signals = 0;
    for (int i = 0; i < 30_000; i++) {
      boolean flat = i / 1_000 % 3 == 1;
      spread += flat ? 0 : i % 1_000 == 900 ? 20 : 1e-4 * random.nextGaussian();
      int before = direction;
      if (spreads.size() >= length) {
        List<Double> window = spreads.subList(i - length, i);
        double mean = window.stream().mapToDouble(x -> x).average().orElseThrow();
        double deviation =
            Math.sqrt(window.stream().mapToDouble(x -> (x - mean) * (x - mean)).sum() / length);
        double z = (spread - mean) / deviation;
        if (deviation >= 1e-7) {
          direction =
              direction == 0
                  ? (Math.abs(z) >= 1.9 ? (int) Math.signum(z) : 0)
                  : direction * z <= 0.45 ? 0 : direction;
        }
      }
      spreads.add(spread);
      assertThat(model.add(spread)).as("tick %d", i).isEqualTo(direction != before);
      assertThat(model.direction()).isEqualTo(direction);
      signals += direction != before ? 1 : 0;
    }
    assertThat(signals).isGreaterThan(50);
  }
}
