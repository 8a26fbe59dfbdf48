package io.defcon.cli.flows;

import io.defcon.cli.flows.SecrecySet.Move;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One step of a flow: who can read data of some secrecy, and what each can write it as. */
final class FlowGraph {
  /** In tags, readers and moves. Past this, what has been worked out goes between two searches. */
  private static final long MAX_REMEMBERED = 2_000_000;

  /** The integrity that some readers ask for. There is one object for each set of tags. */
  static final class Demand {
    final Set<String> tags;

    private Demand(Set<String> tags) {
      this.tags = tags;
    }
  }

  /** That of every reader that can pass data on. */
  final Demand noDemand = new Demand(Set.of());

  private final List<Participant> receivers;
  private final TagHolders readers;
  private final Map<Participant, Demand> demandOf = new HashMap<>();

  private final SubsetIndex<Demand> demandIndex = new SubsetIndex<>();
  private final boolean hasDemands;
  private final Map<Set<String>, SecrecySet> secrecies = new HashMap<>();
  private final Map<Participant, SecrecySet> leastSecrecies = new HashMap<>();

  /** The same measure as {@link #MAX_REMEMBERED}. */
  long remembered;

  FlowGraph(List<Participant> participants, TagHolders readers) {
    this.receivers = participants.stream().filter(participant -> participant.receives).toList();
    this.readers = readers;
    Map<Set<String>, Demand> demands = new HashMap<>(Map.of(Set.of(), noDemand));
    for (Participant participant : receivers) {
      demandOf.put(
          participant, demands.computeIfAbsent(participant.requiredIntegrity, this::demand));
    }
    hasDemands = demands.size() > 1;
  }

  private Demand demand(Set<String> tags) {
    Demand demand = new Demand(tags);
    demandIndex.add(demand, tags);
    return demand;
  }

  /** Only when no {@link SecrecySet} is in use. */
  void forgetIfFull() {
    if (remembered > MAX_REMEMBERED) {
      secrecies.clear();
      leastSecrecies.clear();
      remembered = 0;
    }
  }

  SecrecySet secrecy(Set<String> tags) {
    return secrecies.computeIfAbsent(
        tags,
        any -> {
          remembered += 1 + tags.size();
          return new SecrecySet(tags, tags.isEmpty() ? null : readers.rarest(tags, 1).get(0));
        });
  }

  SecrecySet leastSecrecyOf(Participant participant) {
    return leastSecrecies.computeIfAbsent(participant, any -> secrecy(participant.leastSecrecy()));
  }

  /** In the file's order, by what they demand. */
  Map<Demand, List<Participant>> readersOf(SecrecySet secrecy) {
    if (secrecy.readers == null) {
      Map<Demand, List<Participant>> found = new LinkedHashMap<>();
      for (Participant participant :
          secrecy.rarest == null ? receivers : readers.of(secrecy.rarest)) {
        if (participant.canRead(secrecy.tags)) {
          Demand demand = demandOf.getOrDefault(participant, noDemand);
          found.computeIfAbsent(demand, any -> new ArrayList<>()).add(participant);
          remembered++;
        }
      }
      secrecy.readers = found;
    }
    return secrecy.readers;
  }

  /**
   * The demands that a sender meets, of those that readers of this secrecy make, apart from {@link
   * #noDemand}. Without a sender, all of them.
   */
  List<Demand> demandsMet(@Nullable Participant sender, SecrecySet secrecy) {
    if (!hasDemands || (sender != null && sender.endorsements() == 0)) {
      return List.of();
    }
    Set<Demand> made = readersOf(secrecy).keySet();
    Collection<Demand> likely =
        sender == null || sender.endorsements() >= made.size()
            ? made
            : sender
                .endorsable()
                .distinct()
                .flatMap(tag -> demandIndex.under(tag).stream())
                .toList();
    return likely.stream()
        .filter(demand -> !demand.tags.isEmpty() && made.contains(demand))
        .filter(demand -> sender == null || demand.tags.stream().allMatch(sender::canEndorse))
        .toList();
  }

  /** In the order of the readers, and without those that could bring the data to nobody new. */
  List<Move> movesFrom(SecrecySet secrecy) {
    if (secrecy.moves == null) {
      Set<Move> moves = new LinkedHashSet<>();
      for (Participant reader : readersOf(secrecy).getOrDefault(noDemand, List.of())) {
        if (!reader.isPort) {
          addMoves(reader, secrecy, moves);
        }
      }
      remembered += moves.size();
      secrecy.moves = List.copyOf(moves);
    }
    return secrecy.moves;
  }

  private void addMoves(Participant reader, SecrecySet read, Set<Move> moves) {
    Set<String> least = reader.leastSecrecy();
    List<String> staying = new ArrayList<>();
    boolean lifts = false;
    for (String tag : read.tags) {
      if (!least.contains(tag) && reader.canDeclassify(tag)) {
        lifts = true;
      } else if (!least.contains(tag)) {
        staying.add(tag);
      }
    }
    if (!lifts && (!hasDemands || reader.endorsements() == 0)) {
      return;
    }
    SecrecySet written =
        staying.isEmpty() ? leastSecrecyOf(reader) : secrecy(Participant.union(least, staying));
    String declassifier = lifts ? reader.name : null;
    if (lifts) {
      moves.add(new Move(written, declassifier, noDemand));
    }
    demandsMet(reader, written)
        .forEach(demand -> moves.add(new Move(written, declassifier, demand)));
  }
}
