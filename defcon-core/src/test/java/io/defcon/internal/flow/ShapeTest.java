package io.defcon.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShapeTest {
  @Test
  void namesThatAreEachUsedOnceAreNotKept() {
    List<WeakReference<Shape>> shapes = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      shapes.add(
          new WeakReference<>(
              Shape.EMPTY.plus("first" + i, Shape.LONG).plus("second", Shape.LONG)));
    }
    System.gc();
    assertThat(shapes.stream().filter(shape -> !shape.refersTo(null)).count()).isLessThan(10_000);
  }
}
