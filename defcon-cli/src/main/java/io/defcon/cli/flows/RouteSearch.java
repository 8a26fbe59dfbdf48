package io.defcon.cli.flows;

import io.defcon.cli.flows.FlowAnalysis.Learner;
import io.defcon.cli.flows.FlowGraph.Demand;
import io.defcon.cli.flows.SecrecySet.Move;
import io.defcon.cli.text.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one piece of data, breadth first, to all who could learn it. */
final class RouteSearch {
  private static final long MAX_STEPS = 300_000_000;

  /** What is kept counts as so many steps, which bounds the memory too. */
  private static final int KEEPING = 32;

  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final List<Set<String>> DIRECT = List.of(Set.of());

  /**
   * Data on its way to the readers who make one demand, with the declassifiers so far. Each of
   * those sets one of the marks, which settle most comparisons.
   */
  private record Carried(
      int order, SecrecySet secrecy, Set<String> through, long marks, Demand demand) {}

  /** Where data arrives. The same readers get all that does. */
  private record Stop(SecrecySet secrecy, Demand demand) {}

  /** Readers who read at the same stops, and so have the same routes. */
  private static final class Group {
    final @Nullable Group before;
    final List<Carried> lastArrivals;
    @Nullable List<Set<String>> routes;

    Group(@Nullable Group before, List<Carried> lastArrivals) {
      this.before = before;
      this.lastArrivals = lastArrivals;
    }
  }

  private final FlowGraph graph;
  private final Location file;
  private final List<Carried> found = new ArrayList<>();
  private final Map<Demand, SubsetIndex<Carried>> known = new HashMap<>();
  private long steps;

  RouteSearch(FlowGraph graph, Location file) {
    this.graph = graph;
    this.file = file;
  }

  /** In the file's order. Data without a sender has every endorsement. */
  List<Learner> learners(SecrecySet secrecy, @Nullable Participant sender) {
    reach(secrecy, Set.of(), graph.noDemand);
    graph.demandsMet(sender, secrecy).forEach(demand -> reach(secrecy, Set.of(), demand));
    for (int next = 0; next < found.size(); next++) {
      Carried data = found.get(next);
      if (data.demand.tags.isEmpty()) {
        long before = graph.remembered;
        List<Move> moves = graph.movesFrom(data.secrecy);
        spend(KEEPING * (graph.remembered - before));
        moves.forEach(move -> reach(move.secrecy(), through(data, move), move.demand()));
      }
    }
    List<Learner> learners = new ArrayList<>();
    groups()
        .forEach((participant, group) -> learners.add(new Learner(participant, routesOf(group))));
    learners.sort(Comparator.comparingInt(learner -> learner.participant().number));
    return learners;
  }

  private Set<String> through(Carried data, Move move) {
    String declassifier = move.declassifier();
    if (declassifier == null || data.through.contains(declassifier)) {
      return data.through;
    }
    return Participant.union(data.through, List.of(declassifier));
  }

  /** Unless earlier data gets wherever this does, with no other declassifier. */
  private void reach(SecrecySet secrecy, Set<String> through, Demand demand) {
    SubsetIndex<Carried> earlier = known.computeIfAbsent(demand, any -> new SubsetIndex<>());
    spend(1 + through.size());
    long marks = 0;
    for (String name : through) {
      marks |= 1L << ((name.hashCode() * GOLDEN_RATIO) >>> 26);
    }
    Carried data = new Carried(found.size(), secrecy, through, marks, demand);
    if (!earlier.anyMatch(
        List.of(through, secrecy.tags),
        other -> includes(data, other) && secrecy.includes(other.secrecy))) {
      spend(KEEPING * (1L + through.size()) / 4);
      List<String> names = new ArrayList<>(through);
      if (secrecy.rarest != null) {
        names.add(secrecy.rarest);
      }
      earlier.add(data, names);
      found.add(data);
    }
  }

  private Map<Participant, Group> groups() {
    Map<Stop, List<Carried>> stops = new LinkedHashMap<>();
    for (Carried data : found) {
      stops
          .computeIfAbsent(new Stop(data.secrecy, data.demand), any -> new ArrayList<>())
          .add(data);
    }
    Group nowhere = new Group(null, List.of());
    Map<Participant, Group> groups = new LinkedHashMap<>();
    stops.forEach(
        (stop, arrivals) -> {
          Map<Group, Group> split = new HashMap<>();
          for (Participant reader :
              graph.readersOf(stop.secrecy).getOrDefault(stop.demand, List.of())) {
            spend(1);
            Group before = groups.getOrDefault(reader, nowhere);
            groups.put(reader, split.computeIfAbsent(before, any -> new Group(before, arrivals)));
          }
        });
    return groups;
  }

  private List<Set<String>> routesOf(Group group) {
    if (group.routes == null) {
      group.routes = isDirect(group) ? DIRECT : leastRoutes(group);
    }
    return group.routes;
  }

  private static boolean isDirect(Group group) {
    for (Group step = group; step.before != null; step = step.before) {
      // Nothing arrives at a stop after what has passed no declassifier.
      if (step.lastArrivals.get(step.lastArrivals.size() - 1).through.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Each set of declassifiers that has no other within it, in the order found. */
  private List<Set<String>> leastRoutes(Group group) {
    List<Carried> arrivals = new ArrayList<>();
    for (Group step = group; step != null; step = step.before) {
      arrivals.addAll(step.lastArrivals);
    }
    arrivals.sort(
        Comparator.<Carried>comparingInt(data -> data.through.size())
            .thenComparingInt(Carried::order));
    SubsetIndex<Carried> shorter = new SubsetIndex<>();
    List<Carried> least = new ArrayList<>();
    for (Carried data : arrivals) {
      spend(1);
      if (!shorter.anyMatch(List.of(data.through), other -> includes(data, other))) {
        shorter.add(data, data.through);
        least.add(data);
      }
    }
    return least.stream()
        .sorted(Comparator.comparingInt(Carried::order))
        .map(Carried::through)
        .toList();
  }

  /** Whether the first has passed all the declassifiers that the second has. */
  private boolean includes(Carried data, Carried other) {
    spend(1);
    return (other.marks & ~data.marks) == 0 && data.through.containsAll(other.through);
  }

  private void spend(long more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw file.error(
          "there are too many routes through its declassifiers to list; narrow the grants, or split the file");
    }
  }
}
