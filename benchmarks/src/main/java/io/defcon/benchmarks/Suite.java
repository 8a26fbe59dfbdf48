package io.defcon.benchmarks;

import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.trial.Trial;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The parts of a run. */
enum Suite {
  /**
   * What the targets are taken from. Its rounds alternate the contestants, so that noise hits all
   * alike.
   */
  HEADLINE,
  /** The rest of the paper's Figures 5 to 7. */
  MODES,
  JVMS,
  /** The three levels of isolation. */
  LEVELS,
  PROBES,
  MICRO;

  private static final int ROUNDS = 3;

  /** Its trials, in the order to run them. */
  List<Trial> trials(boolean quick) {
    int seconds = quick ? 1 : 2;
    List<Trial> trials = new ArrayList<>();
    if (this == HEADLINE) {
      IntStream.range(0, quick ? 1 : ROUNDS).forEach(round -> trials.addAll(headline(seconds)));
    } else if (this == MODES && !quick) {
      for (boolean full : List.of(false, true)) {
        trials.addAll(all(Entrant.MODES, full, List.of(200, 1_000, 2_000, 20_000), seconds));
      }
      trials.removeAll(headline(seconds));
      trials.addAll(all(Set.of(Entrant.DISRUPTOR), false, List.of(200, 2_000), seconds));
    } else if (this == LEVELS && !quick) {
      for (int round = 0; round < ROUNDS; round++) {
        Entrant.LEVELS.forEach(
            level -> trials.add(new Trial(level, false, Trial.LEVEL_TRADERS, seconds)));
      }
    } else if (this == JVMS) {
      Set<Entrant> entrants =
          quick
              ? EnumSet.of(Entrant.TCP_FILTERED, Entrant.AERON_FILTERED)
              : EnumSet.copyOf(Entrant.MULTI_JVM);
      entrants.add(Entrant.DEFCON);
      trials.addAll(all(entrants, false, quick ? List.of(20) : List.of(2, 10, 20, 50), seconds));
    }
    return trials;
  }

  private static List<Trial> headline(int seconds) {
    Set<Entrant> entrants = EnumSet.of(Entrant.DEFCON, Entrant.LABELS_FREEZE);
    entrants.addAll(Entrant.BUSES);
    List<Trial> trials = new ArrayList<>(all(entrants, false, List.of(200, 2_000), seconds));
    trials.addAll(all(Set.of(Entrant.DEFCON), false, List.of(20_000), seconds));
    trials.addAll(all(Set.of(Entrant.DEFCON), true, List.of(200, 2_000), seconds));
    return trials;
  }

  private static List<Trial> all(
      Set<Entrant> entrants, boolean full, List<Integer> sizes, int seconds) {
    return sizes.stream()
        .flatMap(size -> entrants.stream().map(entrant -> new Trial(entrant, full, size, seconds)))
        .toList();
  }
}
