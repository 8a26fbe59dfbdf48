package io.defcon.benchmarks;

import io.defcon.benchmarks.trial.Trial;
import io.defcon.benchmarks.trial.TrialGroup;
import io.defcon.benchmarks.workload.ContestantKind;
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

  private static final List<ContestantKind> FILTERED =
      List.of(ContestantKind.DEFCON, ContestantKind.TCP_FILTERED, ContestantKind.AERON_FILTERED);

  /** Its groups, in the order to run them. */
  List<TrialGroup> groups(boolean quick) {
    List<TrialGroup> groups = new ArrayList<>();
    for (int repeat = 0; repeat < (quick ? 1 : REPEATS); repeat++) {
      groups.addAll(repeated(quick));
    }
    if (this == MODES && !quick) {
      Set<ContestantKind> others =
          EnumSet.of(
              ContestantKind.NO_SECURITY, ContestantKind.LABELS_CLONE, ContestantKind.DISRUPTOR);
      for (int traders : List.of(200, 2_000)) {
        groups.add(
            group(
                1,
                trials(others, false, traders),
                trials(
                    EnumSet.range(ContestantKind.NO_SECURITY, ContestantKind.LABELS_CLONE),
                    true,
                    traders)));
      }
    } else if (this == JVMS && !quick) {
      Stream.of(ContestantKind.TCP_BROADCAST, ContestantKind.AERON_BROADCAST)
          .forEach(kind -> groups.add(alone(kind, Trial.MULTI_JVM_TRADERS, 1)));
      List.of(2, 50)
          .forEach(traders -> FILTERED.forEach(kind -> groups.add(alone(kind, traders, 1))));
    }
    return groups;
  }

  private List<TrialGroup> repeated(boolean quick) {
    int seconds = quick ? 1 : 2;
    Set<ContestantKind> common =
        EnumSet.of(ContestantKind.DEFCON, ContestantKind.VARIED, ContestantKind.LABELS_FREEZE);
    common.addAll(ContestantKind.BUSES);
    Set<ContestantKind> defcon = Set.of(ContestantKind.DEFCON);
    return switch (this) {
      case HEADLINE ->
          List.of(
              group(seconds, trials(common, false, 200), trials(defcon, true, 200)),
              group(
                  seconds,
                  trials(common, false, 2_000),
                  trials(Set.of(ContestantKind.MANY_JARS), false, 2_000),
                  trials(defcon, true, 2_000),
                  trials(defcon, false, 20_000)));
      case JVMS ->
          FILTERED.stream()
              .map(
                  kind -> alone(kind, Trial.MULTI_JVM_TRADERS, quick ? 1 : MULTI_JVM_PACED_SECONDS))
              .toList();
      case LEVELS ->
          List.of(group(seconds, trials(ContestantKind.LEVELS, false, Trial.LEVEL_TRADERS)));
      default -> List.of();
    };
  }

  private static TrialGroup alone(ContestantKind kind, int traders, int pacedSeconds) {
    return new TrialGroup(List.of(new Trial(kind, false, traders)), 1, pacedSeconds);
  }

  @SafeVarargs
  private static TrialGroup group(int seconds, List<Trial>... lists) {
    List<Trial> trials = new ArrayList<>();
    for (List<Trial> list : lists) {
      trials.addAll(list);
    }
    return new TrialGroup(trials, seconds, 1);
  }

  private static List<Trial> trials(Collection<ContestantKind> kinds, boolean full, int traders) {
    return kinds.stream().map(kind -> new Trial(kind, full, traders)).toList();
  }
}
