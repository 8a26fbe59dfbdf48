package io.defcon.cli.flows;

import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.GatewayEntry;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.text.Location;
import io.defcon.remote.trust.NodeId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who could learn what if every unit did its worst and all of them colluded. It needs no code:
 * labels and privileges bound whatever the code does.
 */
public final class FlowAnalysis {
  /** Someone who could learn a thing, with each least set of declassifiers that it takes. */
  record Learner(Participant participant, List<Set<String>> routes) {
    boolean isDirect() {
      return routes.get(0).isEmpty();
    }
  }

  final List<String> tags;
  final List<Participant> participants;
  private final Location file;
  private final TagHolders readers;
  private final TagHolders endorsers;
  private final FlowGraph graph;

  /** Works out which privileges each unit could come by. */
  public FlowAnalysis(DeploymentSpec deployment) {
    file = Location.of(deployment.file());
    tags = deployment.tags();
    participants =
        Stream.of(
                deployment.units().stream().map(Participant::new),
                deployment.ports().stream().map(Participant::new),
                deployment.gates().stream().map(Participant::new),
                peers(deployment.node()),
                clients(deployment.gateway()))
            .flatMap(kind -> kind)
            .toList();
    DelegatedPrivileges none = DelegatedPrivileges.none(tags);
    for (int i = 0; i < participants.size(); i++) {
      participants.get(i).number = i;
      participants.get(i).delegate(none);
    }
    readers = new TagHolders(participants, Participant::readableByFile);
    DelegationSearch.complete(participants, readers, none);
    endorsers = readers.inAnotherWay(Participant::endorsableByFile);
    graph = new FlowGraph(participants, readers);
  }

  private static Stream<Participant> peers(@Nullable NodeEntry node) {
    if (node == null) {
      return Stream.empty();
    }
    Map<NodeId, Set<String>> trust = node.trust();
    return node.peers().stream()
        .map(
            peer ->
                new Participant(
                    peer.name(), trust.getOrDefault(peer.address().value().node(), Set.of())));
  }

  /** A client is a reader, and an input for each audience that it may publish to. */
  private static Stream<Participant> clients(@Nullable GatewayEntry gateway) {
    if (gateway == null) {
      return Stream.empty();
    }
    List<Participant> participants = new ArrayList<>();
    Function<GatewayEntry.ClientEntry, GatewayEntry.Rights> rightsOf = gateway.rights();
    for (GatewayEntry.ClientEntry client : gateway.clients()) {
      String name = "gateway/" + client.name();
      GatewayEntry.Rights rights = rightsOf.apply(client);
      List<Set<String>> outputs =
          rights.publishTo().stream().map(gateway::secrecyOf).distinct().toList();
      if (rights.subscribe()) {
        Set<String> least = outputs.size() == 1 ? outputs.get(0) : Set.of();
        participants.add(
            new Participant(
                name, rights.read(), outputs.isEmpty() ? null : least, rights.endorse()));
      }
      for (String audience : rights.publishTo()) {
        participants.add(
            new Participant(
                name + "/" + audience, null, gateway.secrecyOf(audience), rights.endorse()));
      }
    }
    return participants.stream();
  }

  /** The ports that read something in. */
  List<Participant> inputs() {
    return participants.stream()
        .filter(participant -> participant.isPort && participant.sends)
        .toList();
  }

  /** Who could learn something that is secret to this tag alone. */
  List<Learner> learnersOf(String tag) {
    graph.forgetIfFull();
    return new RouteSearch(graph, file).learners(graph.secrecy(Set.of(tag)), null);
  }

  /** Who could learn what a port reads in. */
  List<Learner> learnersOf(Participant port) {
    graph.forgetIfFull();
    return new RouteSearch(graph, file).learners(graph.leastSecrecyOf(port), port);
  }

  List<Participant> declassifiersOf(String tag) {
    return readers.of(tag).stream().filter(participant -> participant.canDeclassify(tag)).toList();
  }

  List<Participant> endorsersOf(String tag) {
    return endorsers.of(tag);
  }

  /** Who could read what one of these writes at this secrecy. */
  List<Participant> readersOf(Set<String> tags, List<Participant> writers) {
    graph.forgetIfFull();
    SecrecySet secrecy = graph.secrecy(tags);
    Set<FlowGraph.Demand> met = new HashSet<>(Set.of(graph.noDemand));
    writers.forEach(writer -> met.addAll(graph.demandsMet(writer, secrecy)));
    List<Participant> found = new ArrayList<>();
    met.forEach(demand -> found.addAll(graph.readersOf(secrecy).getOrDefault(demand, List.of())));
    return Participant.inOrder(found);
  }
}
