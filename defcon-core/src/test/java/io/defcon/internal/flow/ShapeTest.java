package io.defcon.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  private static Shape of(String prefix, int parts) {
    Shape shape = Shape.EMPTY;
    for (int i = 0; i < parts; i++) {
      shape = shape.plus(prefix + i, Shape.LONG);
    }
    return shape;
  }

  /** A full cache can lose any shape to the next, so it takes a few tries. */
  private static boolean isShared(Supplier<Shape> build) {
    return IntStream.range(0, 20).anyMatch(i -> build.get().equals(build.get()));
  }

  @Test
  void eventsThatAreBuiltAlikeShareAShapeIfThatIsSmall() {
    assertThat(isShared(() -> of("small", 32))).isTrue();
    assertThat(isShared(() -> of("large", 33))).isFalse();
    assertThat(isShared(() -> of("x".repeat(63), 1))).isTrue();
    assertThat(isShared(() -> of("x".repeat(64), 1))).isFalse();
  }

  @Test
  void wideEventsThatAreBuiltAlikeShareColumnsThatNoneOfThemChanges() {
    Shape first = of("wide", 100);
    Shape second = of("wide", 100);
    assertThat(second.columns()).isSameAs(first.columns());

    assertThat(second.plus("wide7", Shape.LONG).find("wide7").nextVersion().position)
        .isEqualTo(100);
    assertThat(first.find("wide7").nextVersion()).isNull();
    assertThat(of("wide", 100).columns()).hasSize(100);
    for (int i = 0; i < 200; i++) {
      assertThat(of("wide", 99).plus("n" + i, Shape.LONG).columns()[99].name).isEqualTo("n" + i);
    }
    // These two have one hash code.
    assertThat(of("wide", 99).plus("Aa", Shape.LONG).find("BB")).isNull();
    assertThat(of("wide", 99).plus("BB", Shape.LONG).find("Aa")).isNull();
    assertThat(of("wide", 99).plus("BB", Shape.DOUBLE).find("BB").form).isEqualTo(Shape.DOUBLE);
  }

  @Test
  void manyShapesThatFollowOneAreEachFoundAgain() {
    Shape first = of("many", 1);
    List<String> names = IntStream.range(0, 200).mapToObj(i -> "next" + i).toList();
    for (int form : List.of(Shape.LONG, Shape.DOUBLE)) {
      List<Shape> shapes = names.stream().map(name -> first.plus(name, form)).toList();
      assertThat(names.stream().map(name -> first.plus(name, form)).filter(shapes::contains))
          .hasSizeGreaterThan(100);
      assertThat(shapes).allMatch(shape -> shape.columns()[1].form == form);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 40})
  void theNewestPartOfANameIsFound(int before) {
    Shape shape =
        of("before", before)
            .plus("a", Shape.LONG)
            .plus("a", Shape.LONG)
            .plus("b", Shape.LONG)
            .plus("a", Shape.CARRIES);
    assertThat(Stream.of("a", String.valueOf(new char[] {'a'}), "b", "c").map(shape::lastPosition))
        .containsExactly(before + 1, before + 1, before + 2, -1);
  }
}
