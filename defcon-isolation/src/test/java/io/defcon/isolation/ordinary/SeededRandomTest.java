package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class SeededRandomTest extends Feature {
  @Test
  void aSeededGeneratorGivesItsUsualSequence() throws Exception {
    assertUnchanged(
        """
        static class Loaded extends Random { Loaded() { setSeed(3); } protected int next(int bits) { return super.next(bits) | 1; } }
        """,
        """
        Random random = new Random(7);
        List<Integer> deck = new ArrayList<>(List.of(1, 2, 3, 4));
        Collections.shuffle(deck, random);
        say(deck, random.nextGaussian(), random.nextInt(1, 99), random.doubles(2).toArray(), new SplittableRandom(1).split().nextLong(), new Loaded().nextInt());
        Supplier<Random> current = java.util.concurrent.ThreadLocalRandom::current;
        say(java.util.concurrent.ThreadLocalRandom.current().nextInt(5, 6), current.get().nextInt(1));
        """);
  }
}
