package io.defcon.cli.flows;

import io.defcon.cli.file.Deployment;
import io.defcon.cli.file.GatewayEntry;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.text.Place;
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
public final class Flows {
  /** Someone who could learn a thing, with each least set of declassifiers that it takes. */
  record Learner(Party party, List<Set<String>> routes) {
    boolean isDirect() {
      return routes.get(0).isEmpty();
    }
  }

  final List<String> tags;
  final List<Party> parties;
  private final Place file;
  private final Holders readers;
  private final Holders endorsers;
  private final Network network;

  /** Works out which privileges each unit could come by. */
  public Flows(Deployment deployment) {
    file = Place.of(deployment.file());
    tags = deployment.tags();
    parties =
        Stream.of(
                deployment.units().stream().map(Party::new),
                deployment.ports().stream().map(Party::new),
                deployment.gates().stream().map(Party::new),
                peers(deployment.node()),
                clients(deployment.gateway()))
            .flatMap(kind -> kind)
            .toList();
    Handed none = Handed.none(tags);
    for (int i = 0; i < parties.size(); i++) {
      parties.get(i).number = i;
      parties.get(i).hand(none);
    }
    readers = new Holders(parties, Party::readableByFile);
    Handovers.complete(parties, readers, none);
    endorsers = readers.inAnotherWay(Party::endorsableByFile);
    network = new Network(parties, readers);
  }

  private static Stream<Party> peers(@Nullable NodeEntry node) {
    if (node == null) {
      return Stream.empty();
    }
    Map<NodeId, Set<String>> trust = node.trust();
    return node.peers().stream()
        .map(
            peer ->
                new Party(
                    peer.name(), trust.getOrDefault(peer.address().value().node(), Set.of())));
  }

  /** A client is a reader, and an input for each audience that it may publish to. */
  private static Stream<Party> clients(@Nullable GatewayEntry gateway) {
    if (gateway == null) {
      return Stream.empty();
    }
    List<Party> parties = new ArrayList<>();
    Function<GatewayEntry.ClientEntry, GatewayEntry.Rights> rightsOf = gateway.rights();
    for (GatewayEntry.ClientEntry client : gateway.clients()) {
      String name = "gateway/" + client.name();
      GatewayEntry.Rights rights = rightsOf.apply(client);
      List<Set<String>> outputs =
          rights.publishTo().stream().map(gateway::secrecyOf).distinct().toList();
      if (rights.subscribe()) {
        Set<String> least = outputs.size() == 1 ? outputs.get(0) : Set.of();
        parties.add(
            new Party(name, rights.read(), outputs.isEmpty() ? null : least, rights.endorse()));
      }
      for (String audience : rights.publishTo()) {
        parties.add(
            new Party(name + "/" + audience, null, gateway.secrecyOf(audience), rights.endorse()));
      }
    }
    return parties.stream();
  }

  /** The ports that read something in. */
  List<Party> inputs() {
    return parties.stream().filter(party -> party.isPort && party.sends).toList();
  }

  /** Who could learn something that is secret to this tag alone. */
  List<Learner> learnersOf(String tag) {
    network.forgetIfFull();
    return new Search(network, file).learners(network.secrecy(Set.of(tag)), null);
  }

  /** Who could learn what a port reads in. */
  List<Learner> learnersOf(Party port) {
    network.forgetIfFull();
    return new Search(network, file).learners(network.leastSecrecyOf(port), port);
  }

  List<Party> declassifiersOf(String tag) {
    return readers.of(tag).stream().filter(party -> party.canDeclassify(tag)).toList();
  }

  List<Party> endorsersOf(String tag) {
    return endorsers.of(tag);
  }

  /** Who could read what one of these writes at this secrecy. */
  List<Party> readersOf(Set<String> tags, List<Party> writers) {
    network.forgetIfFull();
    Secrecy secrecy = network.secrecy(tags);
    Set<Network.Demand> met = new HashSet<>(Set.of(network.noDemand));
    writers.forEach(writer -> met.addAll(network.demandsMet(writer, secrecy)));
    List<Party> found = new ArrayList<>();
    met.forEach(demand -> found.addAll(network.readersOf(secrecy).getOrDefault(demand, List.of())));
    return Party.inOrder(found);
  }
}
