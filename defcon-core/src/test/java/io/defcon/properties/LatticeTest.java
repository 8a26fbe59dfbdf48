package io.defcon.properties;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

/** Labels form a lattice under "can flow to", and it is the one that plain sets give. */
@PropertyDefaults(tries = 1_000)
class LatticeTest {
  private static final List<Tag> TAGS = tags();

  private static List<Tag> tags() {
    try (Simulation simulation = Defcon.builder().seed(1).buildSimulation(Instant.EPOCH)) {
      return Stream.generate(() -> simulation.createTag("tag")).limit(40).toList();
    }
  }

  /** Sets from three tags are often in order. Those from all are large enough to be split. */
  @Provide
  Arbitrary<Label> labels() {
    Arbitrary<Set<Tag>> sets =
        Arbitraries.oneOf(Arbitraries.subsetOf(TAGS.subList(0, 3)), Arbitraries.subsetOf(TAGS));
    return Combinators.combine(sets, sets).as(Label::of);
  }

  @Property(seed = "1")
  void flowingIsInclusionOfSecrecyAndTheReverseOfIntegrity(
      @ForAll("labels") Label a, @ForAll("labels") Label b) {
    assertThat(a.canFlowTo(b))
        .isEqualTo(
            Set.copyOf(b.secrecy()).containsAll(a.secrecy())
                && Set.copyOf(a.integrity()).containsAll(b.integrity()));
  }

  @Property(seed = "2")
  void flowingIsAPartialOrder(
      @ForAll("labels") Label a, @ForAll("labels") Label b, @ForAll("labels") Label c) {
    assertThat(a.canFlowTo(a)).isTrue();
    assertThat(a.canFlowTo(b) && b.canFlowTo(a)).isEqualTo(a.equals(b));
    assertThat(a.canFlowTo(a.join(b).join(c))).isTrue();
    assertThat(!a.canFlowTo(b) || !b.canFlowTo(c) || a.canFlowTo(c)).isTrue();
  }

  @Property(seed = "3")
  void theJoinIsTheLeastUpperBound(
      @ForAll("labels") Label a, @ForAll("labels") Label b, @ForAll("labels") Label c) {
    Label join = a.join(b);
    assertThat(a.canFlowTo(join) && b.canFlowTo(join)).isTrue();
    assertThat(join.canFlowTo(c)).isEqualTo(a.canFlowTo(c) && b.canFlowTo(c));
    assertThat(join.secrecy())
        .allMatch(tag -> a.secrecy().contains(tag) || b.secrecy().contains(tag));
    assertThat(join.integrity())
        .containsExactlyInAnyOrderElementsOf(
            a.integrity().stream().filter(b.integrity()::contains).toList());
  }

  @Property(seed = "4")
  void theJoinIsIdempotentCommutativeAndAssociative(
      @ForAll("labels") Label a, @ForAll("labels") Label b, @ForAll("labels") Label c) {
    assertThat(a.join(a)).isEqualTo(a);
    assertIndistinguishable(a.join(b), b.join(a));
    assertIndistinguishable(a.join(b).join(c), a.join(b.join(c)));
  }

  @Property(seed = "5")
  void aLabelShowsNothingOfHowItWasMade(@ForAll("labels") Label a, @ForAll("labels") Label b) {
    Tag[] secrecy =
        b.secrecy().stream().filter(tag -> !a.secrecy().contains(tag)).toArray(Tag[]::new);
    Tag[] integrity =
        b.integrity().stream().filter(tag -> !a.integrity().contains(tag)).toArray(Tag[]::new);
    assertIndistinguishable(
        a.plusSecrecy(secrecy)
            .plusIntegrity(integrity)
            .minusSecrecy(secrecy)
            .minusIntegrity(integrity),
        a);
  }

  private static void assertIndistinguishable(Label a, Label b) {
    assertThat(a).isEqualTo(b).hasSameHashCodeAs(b).hasToString(b.toString());
  }
}
