package io.defcon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import io.defcon.testing.RuntimeTest;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabelTest extends RuntimeTest {
  @Test
  void dataFlowsToMoreSecrecyAndLessIntegrity() {
    assertThat(Label.PUBLIC.canFlowTo(Label.secret(red))).isTrue();
    assertThat(Label.secret(red).canFlowTo(Label.PUBLIC)).isFalse();
    assertThat(Label.secret(red).canFlowTo(Label.secret(blue))).isFalse();
    assertThat(Label.endorsed(red).canFlowTo(Label.PUBLIC)).isTrue();
    assertThat(Label.PUBLIC.canFlowTo(Label.endorsed(red))).isFalse();
  }

  @Test
  void joinUnitesSecrecyAndIntersectsIntegrity() {
    Label joined =
        Label.secret(red).plusIntegrity(red, green).join(Label.secret(blue).plusIntegrity(green));
    assertThat(joined).isEqualTo(Label.of(Set.of(red, blue), Set.of(green)));
  }

  @Test
  void labelsOfAnySizeAgreeWithPlainSets() {
    Random random = new Random(1);
    List<Tag> tags = Stream.generate(() -> defcon.createTag("t")).limit(60).toList();
    for (int round = 0; round < 3_000; round++) {
      Set<Tag> a = pick(tags, random);
      Set<Tag> b = pick(tags, random);
      if (round % 3 == 0) {
        b.addAll(a);
        b.remove(tags.get(random.nextInt(tags.size())));
      }
      Set<Tag> union = new HashSet<>(a);
      union.addAll(b);
      Set<Tag> common = new HashSet<>(a);
      common.retainAll(b);
      Label joined = Label.of(a, a).join(Label.of(b, b));

      assertThat(new HashSet<>(joined.secrecy())).isEqualTo(union);
      assertThat(new HashSet<>(joined.integrity())).isEqualTo(common);
      assertThat(joined)
          .isEqualTo(Label.of(union, common))
          .hasSameHashCodeAs(Label.of(union, common));
      assertThat(Label.of(a, Set.of()).canFlowTo(Label.of(b, Set.of())))
          .isEqualTo(b.containsAll(a));
      assertThat(Label.of(Set.of(), a).canFlowTo(Label.of(Set.of(), b)))
          .isEqualTo(a.containsAll(b));
      union.removeAll(b);
      assertThat(joined.minusSecrecy(b.toArray(new Tag[0]))).isEqualTo(Label.of(union, common));
    }
  }

  private static Set<Tag> pick(List<Tag> tags, Random random) {
    double share = random.nextDouble();
    return tags.stream()
        .filter(tag -> random.nextDouble() < share)
        .collect(Collectors.toCollection(HashSet::new));
  }

  @Test
  void aLabelCannotBeChangedThroughItsSets() {
    Set<Tag> source = new HashSet<>(Set.of(red));
    Label label = Label.of(source, Set.of());
    source.clear();
    assertThatThrownBy(() -> label.secrecy().clear())
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(label.secrecy()).containsExactly(red);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTagShowsNeitherItsNameNorItsAge(boolean threaded) {
    try (Defcon runtime =
        threaded ? Defcon.builder().build() : Defcon.builder().buildSimulation(Instant.EPOCH)) {
      List<Tag> tags = Stream.generate(() -> runtime.createTag("merger")).limit(1_000).toList();
      List<Tag> inSetOrder = List.copyOf(Label.secret(tags.toArray(new Tag[0])).secrecy());

      assertThat(runtime.nameOf(tags.get(0))).isEqualTo("merger");
      assertThat(tags)
          .extracting(Tag::toString)
          .doesNotHaveDuplicates()
          .noneMatch(text -> text.contains("merger"));
      assertThat(rises(tags, Comparator.comparing(Tag::toString))).isBetween(400L, 600L);
      assertThat(rises(tags, Comparator.comparing(Tag::hashCode))).isBetween(400L, 600L);
      assertThat(rises(tags, Comparator.comparing(inSetOrder::indexOf))).isBetween(400L, 600L);
    }
  }

  private static long rises(List<Tag> tags, Comparator<Tag> order) {
    return IntStream.range(1, tags.size())
        .filter(i -> order.compare(tags.get(i - 1), tags.get(i)) < 0)
        .count();
  }

  @Test
  void theOrderOfASetShowsNothingOfHowItWasBuilt() {
    assertThat(Label.secret(red, blue, green).secrecy())
        .containsExactlyElementsOf(Label.secret(green, red, blue).secrecy());
  }

  @Test
  void aTagFromAnotherSimulationWithTheSameSeedIsAnotherTag() {
    try (Simulation twin = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      Tag copy = twin.createTag("red");
      assertThat(copy).hasToString(red.toString()).isNotEqualTo(red);
      assertThat(Label.secret(red).canFlowTo(Label.secret(copy))).isFalse();
      assertThat(Label.secret(red, copy).secrecy()).containsExactlyInAnyOrder(red, copy);
    }
  }
}
