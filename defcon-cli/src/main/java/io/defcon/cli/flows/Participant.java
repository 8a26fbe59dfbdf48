package io.defcon.cli.flows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Privilege;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.DeploymentSpec.PortEntry;
import io.defcon.cli.file.DeploymentSpec.UnitEntry;
import io.defcon.cli.file.IsolationNeeds;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The most that a port, a peer, a client, or a unit with all its descendants, could do with the
 * declared tags.
 */
final class Participant {
  final String name;
  final boolean isPort;
  final boolean takesPrivileges;
  final boolean receives;
  final boolean sends;

  /** Nothing but its own code keeps it from the runtime's memory, so it holds every privilege. */
  final boolean isTrusted;

  /** A port's. A unit can always start a child that asks for none. */
  final Set<String> requiredIntegrity;

  private final Set<String> inputSecrecy;
  private final Set<String> outputSecrecy;
  private final Set<String> outputIntegrity;
  private final Map<Privilege, Set<String>> granted = new EnumMap<>(Privilege.class);

  /** Its place among all the parties, which is the file's order. */
  int number;

  private @Nullable DelegatedPrivileges delegated;
  private @Nullable Set<String> leastSecrecy;

  Participant(PortEntry port) {
    this(port.name(), port.label(), port.write() != null, port.read() != null);
  }

  /** To its callers, a gate that reads files is an input. */
  Participant(DeploymentSpec.FileGate gate) {
    this(gate.name(), gate.label(), false, true);
  }

  private Participant(String port, DeploymentSpec.Names label, boolean receives, boolean sends) {
    name = port;
    isPort = true;
    isTrusted = false;
    takesPrivileges = false;
    this.receives = receives;
    this.sends = sends;
    requiredIntegrity = label.integrity();
    inputSecrecy = label.secrecy();
    outputSecrecy = label.secrecy();
    outputIntegrity = label.integrity();
  }

  Participant(UnitEntry unit) {
    name = unit.name();
    isTrusted = unit.needs().least() == IsolationNeeds.Isolation.TRUSTED;
    isPort = false;
    takesPrivileges = true;
    receives = true;
    sends = true;
    requiredIntegrity = Set.of();
    DeploymentSpec.Powers powers = unit.powers();
    inputSecrecy = powers.input().secrecy();
    outputSecrecy = union(inputSecrecy, powers.output().secrecy());
    outputSecrecy.removeAll(powers.declassify());
    outputIntegrity = powers.output().integrity();
    powers
        .grants()
        .forEach((tag, privileges) -> privileges.forEach(privilege -> grant(privilege, tag)));
  }

  /** Another node is as a unit with every privilege over the tags that it is trusted with. */
  Participant(String peer, Set<String> trusted) {
    name = peer;
    isTrusted = false;
    isPort = false;
    takesPrivileges = true;
    receives = true;
    sends = true;
    requiredIntegrity = Set.of();
    inputSecrecy = Set.of();
    outputSecrecy = Set.of();
    outputIntegrity = Set.of();
    for (String tag : trusted) {
      grant(Privilege.DELEGATE_ADD, tag);
      grant(Privilege.DELEGATE_REMOVE, tag);
    }
  }

  /**
   * A gateway's client, with null for what it does not do. No label binds it once it has read, so
   * one that also writes can pass on anything.
   */
  Participant(
      String client,
      @Nullable Set<String> read,
      @Nullable Set<String> written,
      Set<String> endorsed) {
    name = client;
    isTrusted = false;
    receives = read != null;
    sends = written != null;
    isPort = !(receives && sends);
    takesPrivileges = false;
    requiredIntegrity = Set.of();
    inputSecrecy = requireNonNullElse(read, Set.of());
    outputSecrecy = requireNonNullElse(written, Set.of());
    outputIntegrity = endorsed;
  }

  /** Whoever may hand a privilege on may hand it to itself. */
  private void grant(Privilege privilege, String tag) {
    if (privilege == Privilege.DELEGATE_ADD) {
      grant(Privilege.ADD, tag);
    } else if (privilege == Privilege.DELEGATE_REMOVE) {
      grant(Privilege.REMOVE, tag);
    }
    granted.computeIfAbsent(privilege, any -> new HashSet<>(2)).add(tag);
  }

  /** The tags over which the file gives it a privilege. */
  Set<String> granted(Privilege privilege) {
    return granted.getOrDefault(privilege, Set.of());
  }

  DelegatedPrivileges delegated() {
    return requireNonNull(delegated);
  }

  /** Sets all that others could hand it. */
  void delegate(DelegatedPrivileges all) {
    delegated = all;
    if (leastSecrecy != null && all.canRemoveAny(leastSecrecy)) {
      leastSecrecy = null;
    }
  }

  private boolean canAdd(String tag) {
    return isTrusted || granted(Privilege.ADD).contains(tag) || delegated().canAdd(tag);
  }

  private boolean canRemove(String tag) {
    return isTrusted || granted(Privilege.REMOVE).contains(tag) || delegated().canRemove(tag);
  }

  boolean canRead(String tag) {
    return receives && (inputSecrecy.contains(tag) || canAdd(tag));
  }

  boolean canRead(Set<String> secrecy) {
    for (String tag : secrecy) {
      if (!canRead(tag)) {
        return false;
      }
    }
    return receives;
  }

  boolean canEndorse(String tag) {
    return sends && (outputIntegrity.contains(tag) || canAdd(tag));
  }

  boolean canDeclassify(String tag) {
    return !isPort
        && canRead(tag)
        && (canRemove(tag) || (inputSecrecy.contains(tag) && !outputSecrecy.contains(tag)));
  }

  /** The tags that the file lets it read, some perhaps twice. */
  Stream<String> readableByFile() {
    return receives
        ? Stream.concat(inputSecrecy.stream(), granted(Privilege.ADD).stream())
        : Stream.empty();
  }

  /** Likewise those that it may endorse with. */
  Stream<String> endorsableByFile() {
    return sends
        ? Stream.concat(outputIntegrity.stream(), granted(Privilege.ADD).stream())
        : Stream.empty();
  }

  /** With those that it could be handed. Not for a trusted unit. */
  Stream<String> endorsable() {
    return Stream.concat(endorsableByFile(), delegated().addable());
  }

  /** No fewer than the tags that it can endorse with. */
  int endorsements() {
    return isTrusted
        ? Integer.MAX_VALUE
        : outputIntegrity.size() + granted(Privilege.ADD).size() + delegated().adds;
  }

  /** Those of all the tags that it can declassify, in the file's order. */
  List<String> declassifiable(List<String> allTags) {
    return isTrusted
        ? allTags
        : Stream.of(
                readableByFile(),
                granted(Privilege.REMOVE).stream(),
                delegated().addableAndRemovable())
            .flatMap(some -> some)
            .distinct()
            .filter(this::canDeclassify)
            .sorted(Comparator.comparingInt(delegated()::indexOf))
            .toList();
  }

  /** The tags that stay on all that it writes, sorted. */
  Set<String> leastSecrecy() {
    if (leastSecrecy == null) {
      Set<String> staying = new TreeSet<>(outputSecrecy);
      staying.removeIf(this::canRemove);
      leastSecrecy = staying;
    }
    return leastSecrecy;
  }

  /** Sorted. */
  static Set<String> union(Set<String> first, Collection<String> second) {
    Set<String> both = new TreeSet<>(first);
    both.addAll(second);
    return both;
  }

  /** In the file's order, and each once. It takes the list for its own use. */
  static List<Participant> inOrder(List<Participant> participants) {
    participants.sort(Comparator.comparingInt(participant -> participant.number));
    int distinct = 0;
    for (int i = 0; i < participants.size(); i++) {
      if (distinct == 0 || participants.get(i).number != participants.get(distinct - 1).number) {
        participants.set(distinct++, participants.get(i));
      }
    }
    return participants.subList(0, distinct);
  }
}
