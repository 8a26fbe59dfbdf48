package io.defcon.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.filter.PartPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameAliasesTest {
  private final NameAliases aliases = new NameAliases();

  private static List<String> made(int count) {
    return IntStream.range(0, count).mapToObj(i -> "name" + i).toList();
  }

  private void use(List<String> names, int times) {
    for (int i = 0; i < times; i++) {
      names.forEach(name -> assertThat(aliases.interned(name)).isEqualTo(name));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean knows(String name) {
    return aliases.interned(name) == PartPath.interned(name);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 12, 32})
  void namesThatComeAgainAreFoundInAnyOrder(int count) {
    List<String> names = new ArrayList<>(made(count));
    use(names, 2 * count);
    assertThat(names).allMatch(this::knows);
    Collections.shuffle(names, new Random(1));
    assertThat(names).allMatch(this::knows);
  }

  @Test
  void aNameIsLearntThoughOthersAreMadeForEachCall() {
    String kept = made(1).get(0);
    for (int i = 0; i < 200; i++) {
      use(made(2), 1);
      use(List.of(kept), 1);
    }
    assertThat(knows(kept)).isTrue();
    assertThat(made(2)).noneMatch(this::knows);
  }

  @Test
  void tooManyNamesAreNotKept() {
    List<String> names = made(33);
    use(names, 200);
    assertThat(names).noneMatch(this::knows);
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 65})
  void aLongNameIsNotKept(int length) {
    String name = "x".repeat(length);
    use(List.of(name), 3);
    assertThat(knows(name)).isEqualTo(length == 64);
  }

  @Test
  void nullIsLeftForTheCallerToRefuse() {
    assertThat(aliases.interned(null)).isNull();
    assertThat(aliases.interned(null)).isNull();
  }
}
