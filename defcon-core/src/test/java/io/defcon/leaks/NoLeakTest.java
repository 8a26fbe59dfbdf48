package io.defcon.leaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/**
 * The promise itself. Each program runs twice, with inputs that differ only in what must not reach
 * its shielded units, and those must observe the same things in the same order.
 */
class NoLeakTest {
  private static final int LINES_OF_CONTEXT = 25;

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  void aUnitWithoutTheTagLearnsNothingOfASecret(@ForAll("withSecrets") Program program) {
    check(program);
  }

  @Property(seed = "2", edgeCases = EdgeCasesMode.NONE)
  void aUnitThatAsksForAnEndorsementIsUntouchedByAllThatLacksIt(
      @ForAll("withForgeries") Program program) {
    check(program);
  }

  @Provide
  Arbitrary<Program> withSecrets() {
    return programs(Threat.ONE_SECRET, Threat.TWO_SECRETS);
  }

  @Provide
  Arbitrary<Program> withForgeries() {
    return programs(Threat.FORGERY);
  }

  private static Arbitrary<Program> programs(Threat... threats) {
    return Combinators.combine(
            Arbitraries.of(threats),
            Arbitraries.randomValue(Random::nextLong),
            Arbitraries.integers().between(3, 7),
            Arbitraries.integers().between(6, 18))
        .as(Program::new);
  }

  private static void check(Program program) {
    World one = program.run(0);
    World other = program.run(1);
    assertThat(one.surprises).isEmpty();
    assertThat(other.surprises).isEmpty();
    Assume.that(!one.reachedSharedLimit && !other.reachedSharedLimit);
    int same = Arrays.mismatch(one.shielded.toArray(), other.shielded.toArray());
    if (same >= 0) {
      fail(
          "After%n%s%none run has%n%s%nand the other%n%s",
          lines(one, same - LINES_OF_CONTEXT, same),
          lines(one, same, same + 3),
          lines(other, same, same + 3));
    }
    requireSubstance(one, other);
  }

  /** Programs in which nothing differs, or nothing happens, would prove nothing. */
  private static void requireSubstance(World one, World other) {
    Statistics.label("the difference reached some unit")
        .collect(one.exposed != other.exposed)
        .coverage(share -> share.check(true).percentage(percent -> percent > 70));
    Statistics.label("shielded units made over 50 observations")
        .collect(one.shielded.size() > 50)
        .coverage(share -> share.check(true).percentage(percent -> percent > 60));
    Statistics.label("a unit was rolled back")
        .collect(one.rollbacks > 0)
        .coverage(share -> share.check(true).percentage(percent -> percent > 5));
    for (Move move : Move.values()) {
      Statistics.label(move.name())
          .collect(one.moves.contains(move))
          .coverage(share -> share.check(true).percentage(percent -> percent > 5));
    }
  }

  private static String lines(World world, int from, int to) {
    return String.join(
        "\n", world.shielded.subList(Math.max(0, from), Math.min(to, world.shielded.size())));
  }
}
