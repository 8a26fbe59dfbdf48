package io.defcon.benchmarks;

import io.defcon.benchmarks.trial.Entrant;
import io.defcon.benchmarks.trial.Heat;
import io.defcon.benchmarks.trial.Trial;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The parts of a run. */
enum Suite {
  /** What the targets against the buses are taken from. */
  HEADLINE,
  /** The rest of the paper's Figures 5 to 7. */
  MODES,
  JVMS,
  /** The three levels of isolation. */
  LEVELS,
  PROBES,
  MICRO;

  /** How often each case behind a target is run, in new JVMs. */
  static final int REPEATS = 3;

  /** With 20 traders, the repeats then time 2,100 trades between them. */
  private static final int MULTI_JVM_PACED_SECONDS = 7;

  private static final List<Entrant> FILTERED =
      List.of(Entrant.DEFCON, Entrant.TCP_FILTERED, Entrant.AERON_FILTERED);

  /** Its heats, in the order to run them. */
  List<Heat> heats(boolean quick) {
    List<Heat> heats = new ArrayList<>();
    for (int repeat = 0; repeat < (quick ? 1 : REPEATS); repeat++) {
      heats.addAll(repeated(quick));
    }
    if (this == MODES && !quick) {
      Set<Entrant> others =
          EnumSet.of(Entrant.NO_SECURITY, Entrant.LABELS_CLONE, Entrant.DISRUPTOR);
      for (int traders : List.of(200, 2_000)) {
        heats.add(
            heat(
                1,
                trials(others, false, traders),
                trials(EnumSet.range(Entrant.NO_SECURITY, Entrant.LABELS_CLONE), true, traders)));
      }
    } else if (this == JVMS && !quick) {
      Stream.of(Entrant.TCP_BROADCAST, Entrant.AERON_BROADCAST)
          .forEach(entrant -> heats.add(alone(entrant, Trial.MULTI_JVM_TRADERS, 1)));
      List.of(2, 50)
          .forEach(traders -> FILTERED.forEach(entrant -> heats.add(alone(entrant, traders, 1))));
    }
    return heats;
  }

  private List<Heat> repeated(boolean quick) {
    int seconds = quick ? 1 : 2;
    Set<Entrant> common = EnumSet.of(Entrant.DEFCON, Entrant.VARIED, Entrant.LABELS_FREEZE);
    common.addAll(Entrant.BUSES);
    Set<Entrant> defcon = Set.of(Entrant.DEFCON);
    return switch (this) {
      case HEADLINE ->
          List.of(
              heat(seconds, trials(common, false, 200), trials(defcon, true, 200)),
              heat(
                  seconds,
                  trials(common, false, 2_000),
                  trials(Set.of(Entrant.MANY_JARS), false, 2_000),
                  trials(defcon, true, 2_000),
                  trials(defcon, false, 20_000)));
      case JVMS ->
          FILTERED.stream()
              .map(
                  entrant ->
                      alone(entrant, Trial.MULTI_JVM_TRADERS, quick ? 1 : MULTI_JVM_PACED_SECONDS))
              .toList();
      case LEVELS -> List.of(heat(seconds, trials(Entrant.LEVELS, false, Trial.LEVEL_TRADERS)));
      default -> List.of();
    };
  }

  private static Heat alone(Entrant entrant, int traders, int pacedSeconds) {
    return new Heat(List.of(new Trial(entrant, false, traders)), 1, pacedSeconds);
  }

  @SafeVarargs
  private static Heat heat(int seconds, List<Trial>... groups) {
    List<Trial> trials = new ArrayList<>();
    for (List<Trial> group : groups) {
      trials.addAll(group);
    }
    return new Heat(trials, seconds, 1);
  }

  private static List<Trial> trials(Collection<Entrant> entrants, boolean full, int traders) {
    return entrants.stream().map(entrant -> new Trial(entrant, full, traders)).toList();
  }
}
