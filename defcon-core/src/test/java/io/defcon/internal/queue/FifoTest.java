package io.defcon.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FifoTest {
  @Test
  void agreesWithADequeThroughBurstsAndLulls() {
    Random random = new Random(1);
    Fifo<Integer> fifo = new Fifo<>();
    Deque<Integer> model = new ArrayDeque<>();
    for (int step = 0; step < 200_000; step++) {
      int addsInTen = step % 100_000 < 10_000 ? 8 : 3;
      if (random.nextInt(10) >= addsInTen) {
        assertThat(fifo.poll()).isEqualTo(model.poll());
      } else if (random.nextInt(4) == 0) {
        fifo.addFirst(step);
        model.addFirst(step);
      } else {
        fifo.add(step);
        model.add(step);
      }
      if (step % 1_000 == 0) {
        assertThat(List.copyOf(fifo)).isEqualTo(List.copyOf(model));
      }
    }
  }
}
