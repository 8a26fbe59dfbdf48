package io.defcon.cli.flows;

import static java.util.Objects.requireNonNull;

import io.defcon.Privilege;
import io.defcon.cli.file.Deployment;
import io.defcon.cli.file.GatewayEntry;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.text.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who could learn what if every unit did its worst and all of them colluded. It needs no code:
 * labels and privileges bound whatever the code does.
 */
public final class Flows {
  private static final long MAX_STEPS = 300_000_000;

  /** Someone who could learn a thing, with each least set of declassifiers that it takes. */
  record Learner(Party party, List<Set<String>> routes) {
    boolean isDirect() {
      return routes.get(0).isEmpty();
    }
  }

  /** Data on its way: its tags, the declassifiers so far, and who wrote it last if a port cares. */
  private record Carried(Set<String> secrecy, Set<String> through, @Nullable Party sender) {}

  final List<String> tags;
  final List<Party> parties;
  private final Path file;
  private final Set<String> requiredByPorts = new HashSet<>();
  private long steps;

  /** Works out which privileges each unit could come by. */
  public Flows(Deployment deployment) {
    file = deployment.file();
    tags = deployment.tags();
    parties =
        Stream.of(
                deployment.units().stream().map(unit -> new Party(unit, deployment.tags())),
                deployment.ports().stream().map(Party::new),
                deployment.gates().stream().map(Party::new),
                peers(deployment.node()),
                clients(deployment.gateway()))
            .flatMap(kind -> kind)
            .toList();
    parties.stream()
        .filter(party -> party.receives)
        .forEach(party -> requiredByPorts.addAll(party.requiredIntegrity));
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Party giver : parties) {
        changed |= handOn(giver, Privilege.DELEGATE_ADD);
        changed |= handOn(giver, Privilege.DELEGATE_REMOVE);
      }
    }
  }

  private static Stream<Party> peers(@Nullable NodeEntry node) {
    return node == null
        ? Stream.empty()
        : node.peers().stream()
            .map(peer -> new Party(peer.name(), node.trustedWith(peer.address().value().node())));
  }

  /** A client is a reader, and an input for each audience that it may publish to. */
  private static Stream<Party> clients(@Nullable GatewayEntry gateway) {
    if (gateway == null) {
      return Stream.empty();
    }
    List<Party> parties = new ArrayList<>();
    for (GatewayEntry.ClientEntry client : gateway.clients()) {
      String name = "gateway/" + client.name();
      GatewayEntry.Rights rights = gateway.rightsOf(client);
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

  private boolean handOn(Party giver, Privilege privilege) {
    boolean changed = false;
    for (String tag : List.copyOf(giver.holds(privilege))) {
      // A part that carries ADD for a tag can start a managed instance that is cleared for it.
      Set<String> needed =
          Party.without(
              giver.leastSecrecy(), privilege == Privilege.DELEGATE_ADD ? Set.of(tag) : Set.of());
      spend(parties.size());
      for (Party taker : parties) {
        changed |=
            taker.takesPrivileges && taker.canRead(needed, giver) && taker.gain(privilege, tag);
      }
    }
    return changed;
  }

  /** Who could learn something that is secret to this tag alone. */
  List<Learner> learnersOf(String tag) {
    return follow(new Carried(Set.of(tag), Set.of(), null));
  }

  /** Who could learn what a port reads in. */
  List<Learner> learnersOf(Party port) {
    return follow(new Carried(port.leastSecrecy(), Set.of(), port));
  }

  private List<Learner> follow(Carried first) {
    Map<Party, List<Set<String>>> routes = new HashMap<>();
    List<Carried> known = new ArrayList<>(List.of(first));
    for (int next = 0; next < known.size(); next++) {
      Carried data = known.get(next);
      spend(parties.size());
      for (Party reader : parties) {
        if (reader.canRead(data.secrecy, data.sender)) {
          addLeast(routes.computeIfAbsent(reader, party -> new ArrayList<>()), data.through);
          if (!reader.isPort) {
            Set<String> left = reader.passOn(data.secrecy);
            Carried onward =
                new Carried(
                    left,
                    left.containsAll(data.secrecy)
                        ? data.through
                        : Party.union(data.through, Set.of(reader.name)),
                    reader);
            spend(known.size());
            if (known.stream().noneMatch(earlier -> covers(earlier, onward))) {
              known.add(onward);
            }
          }
        }
      }
    }
    return parties.stream()
        .filter(routes::containsKey)
        .map(party -> new Learner(party, requireNonNull(routes.get(party))))
        .toList();
  }

  /** Whether the first gets wherever the second does, with no other declassifier. */
  private boolean covers(Carried first, Carried second) {
    Party sender = first.sender;
    Party other = second.sender;
    return second.secrecy.containsAll(first.secrecy)
        && second.through.containsAll(first.through)
        && (sender == null
            || (other != null
                && requiredByPorts.stream()
                    .allMatch(tag -> sender.canEndorse(tag) || !other.canEndorse(tag))));
  }

  private void addLeast(List<Set<String>> routes, Set<String> route) {
    spend(routes.size());
    if (routes.stream().noneMatch(route::containsAll)) {
      routes.removeIf(longer -> longer.containsAll(route));
      routes.add(route);
    }
  }

  private void spend(int more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw Place.of(file)
          .mistake(
              "there are too many routes through its declassifiers to list; narrow the grants, or split the file");
    }
  }
}
