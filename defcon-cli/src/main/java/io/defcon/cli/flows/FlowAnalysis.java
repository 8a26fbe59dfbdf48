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
  record Learner(Participant party, List<Set<String>> routes) {
    boolean isDirect() {
      return routes.get(0).isEmpty();
    }
  }

  final List<String> tags;
  final List<Participant> parties;
  private final Location file;
  private final TagHolders readers;
  private final TagHolders endorsers;
  private final FlowGraph network;

  /** Works out which privileges each unit could come by. */
  public FlowAnalysis(DeploymentSpec deployment) {
    file = Location.of(deployment.file());
    tags = deployment.tags();
    parties =
        Stream.of(
                deployment.units().stream().map(Participant::new),
                deployment.ports().stream().map(Participant::new),
                deployment.gates().stream().map(Participant::new),
                peers(deployment.node()),
                clients(deployment.gateway()))
            .flatMap(kind -> kind)
            .toList();
    DelegatedPrivileges none = DelegatedPrivileges.none(tags);
    for (int i = 0; i < parties.size(); i++) {
      parties.get(i).number = i;
      parties.get(i).hand(none);
    }
    readers = new TagHolders(parties, Participant::readableByFile);
    DelegationSearch.complete(parties, readers, none);
    endorsers = readers.inAnotherWay(Participant::endorsableByFile);
    network = new FlowGraph(parties, readers);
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
    List<Participant> parties = new ArrayList<>();
    Function<GatewayEntry.ClientEntry, GatewayEntry.Rights> rightsOf = gateway.rights();
    for (GatewayEntry.ClientEntry client : gateway.clients()) {
      String name = "gateway/" + client.name();
      GatewayEntry.Rights rights = rightsOf.apply(client);
      List<Set<String>> outputs =
          rights.publishTo().stream().map(gateway::secrecyOf).distinct().toList();
      if (rights.subscribe()) {
        Set<String> least = outputs.size() == 1 ? outputs.get(0) : Set.of();
        parties.add(
            new Participant(
                name, rights.read(), outputs.isEmpty() ? null : least, rights.endorse()));
      }
      for (String audience : rights.publishTo()) {
        parties.add(
            new Participant(
                name + "/" + audience, null, gateway.secrecyOf(audience), rights.endorse()));
      }
    }
    return parties.stream();
  }

  /** The ports that read something in. */
  List<Participant> inputs() {
    return parties.stream().filter(party -> party.isPort && party.sends).toList();
  }

  /** Who could learn something that is secret to this tag alone. */
  List<Learner> learnersOf(String tag) {
    network.forgetIfFull();
    return new RouteSearch(network, file).learners(network.secrecy(Set.of(tag)), null);
  }

  /** Who could learn what a port reads in. */
  List<Learner> learnersOf(Participant port) {
    network.forgetIfFull();
    return new RouteSearch(network, file).learners(network.leastSecrecyOf(port), port);
  }

  List<Participant> declassifiersOf(String tag) {
    return readers.of(tag).stream().filter(party -> party.canDeclassify(tag)).toList();
  }

  List<Participant> endorsersOf(String tag) {
    return endorsers.of(tag);
  }

  /** Who could read what one of these writes at this secrecy. */
  List<Participant> readersOf(Set<String> tags, List<Participant> writers) {
    network.forgetIfFull();
    SecrecySet secrecy = network.secrecy(tags);
    Set<FlowGraph.Demand> met = new HashSet<>(Set.of(network.noDemand));
    writers.forEach(writer -> met.addAll(network.demandsMet(writer, secrecy)));
    List<Participant> found = new ArrayList<>();
    met.forEach(demand -> found.addAll(network.readersOf(secrecy).getOrDefault(demand, List.of())));
    return Participant.inOrder(found);
  }
}
