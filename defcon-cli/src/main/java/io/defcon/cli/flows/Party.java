package io.defcon.cli.flows;

import static java.util.Objects.requireNonNullElse;

import io.defcon.Filter;
import io.defcon.Privilege;
import io.defcon.cli.file.Deployment;
import io.defcon.cli.file.Deployment.PortEntry;
import io.defcon.cli.file.Deployment.UnitEntry;
import io.defcon.cli.file.Needs;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The most that a port, a peer, a client, or a unit with all its descendants, could do with the
 * declared tags.
 */
final class Party {
  final String name;
  final boolean isPort;
  final boolean takesPrivileges;
  final boolean receives;
  final boolean sends;

  /** A port's. A unit can always start a child that asks for none. */
  final Set<String> requiredIntegrity;

  private final Set<String> inputSecrecy;
  private final Set<String> outputSecrecy;
  private final Set<String> outputIntegrity;
  private final Map<Privilege, Set<String>> held = new EnumMap<>(Privilege.class);

  Party(PortEntry port) {
    name = port.name();
    isPort = true;
    takesPrivileges = false;
    receives = port.write() != null;
    sends = port.read() != null;
    requiredIntegrity = port.label().integrity();
    inputSecrecy = port.label().secrecy();
    outputSecrecy = port.label().secrecy();
    outputIntegrity = port.label().integrity();
  }

  /** To its callers, a gate that reads files is an input. */
  Party(Deployment.FileGate gate) {
    this(
        new PortEntry(
            gate.name(),
            gate.label(),
            new Deployment.Endpoint(gate.place(), gate.folder()),
            null,
            Filter.any(),
            false));
  }

  Party(UnitEntry unit, List<String> allTags) {
    name = unit.name();
    isPort = false;
    takesPrivileges = true;
    receives = true;
    sends = true;
    requiredIntegrity = Set.of();
    Deployment.Powers powers = unit.powers();
    inputSecrecy = powers.input().secrecy();
    outputSecrecy = without(union(inputSecrecy, powers.output().secrecy()), powers.declassify());
    outputIntegrity = powers.output().integrity();
    powers
        .grants()
        .forEach((tag, privileges) -> privileges.forEach(privilege -> gain(privilege, tag)));
    if (unit.needs().least() == Needs.Isolation.TRUSTED) {
      // Nothing but its own code keeps it from the runtime's memory.
      holds(Privilege.ADD).addAll(allTags);
      holds(Privilege.REMOVE).addAll(allTags);
    }
  }

  /** Another node is as a unit with every privilege over the tags that it is trusted with. */
  Party(String peer, Set<String> trusted) {
    name = peer;
    isPort = false;
    takesPrivileges = true;
    receives = true;
    sends = true;
    requiredIntegrity = Set.of();
    inputSecrecy = Set.of();
    outputSecrecy = Set.of();
    outputIntegrity = Set.of();
    for (String tag : trusted) {
      gain(Privilege.DELEGATE_ADD, tag);
      gain(Privilege.DELEGATE_REMOVE, tag);
    }
  }

  /**
   * A gateway's client, with null for what it does not do. No label binds it once it has read, so
   * one that also writes can pass on anything.
   */
  Party(
      String client,
      @Nullable Set<String> read,
      @Nullable Set<String> written,
      Set<String> endorsed) {
    name = client;
    receives = read != null;
    sends = written != null;
    isPort = !(receives && sends);
    takesPrivileges = false;
    requiredIntegrity = Set.of();
    inputSecrecy = requireNonNullElse(read, Set.of());
    outputSecrecy = requireNonNullElse(written, Set.of());
    outputIntegrity = endorsed;
  }

  Set<String> holds(Privilege privilege) {
    return held.computeIfAbsent(privilege, key -> new TreeSet<>());
  }

  /** Whoever may hand a privilege on may hand it to itself. Returns whether it is new. */
  boolean gain(Privilege privilege, String tag) {
    if (privilege == Privilege.DELEGATE_ADD) {
      gain(Privilege.ADD, tag);
    } else if (privilege == Privilege.DELEGATE_REMOVE) {
      gain(Privilege.REMOVE, tag);
    }
    return holds(privilege).add(tag);
  }

  boolean canRead(String tag) {
    return receives && (inputSecrecy.contains(tag) || holds(Privilege.ADD).contains(tag));
  }

  /** Whether it could read what the sender writes with this secrecy. */
  boolean canRead(Set<String> secrecy, @Nullable Party sender) {
    return receives
        && secrecy.stream().allMatch(this::canRead)
        && (sender == null || requiredIntegrity.stream().allMatch(sender::canEndorse));
  }

  boolean canEndorse(String tag) {
    return sends && (outputIntegrity.contains(tag) || holds(Privilege.ADD).contains(tag));
  }

  boolean canDeclassify(String tag) {
    return !isPort
        && canRead(tag)
        && (holds(Privilege.REMOVE).contains(tag)
            || (inputSecrecy.contains(tag) && !outputSecrecy.contains(tag)));
  }

  /** The tags that stay on all that it writes. */
  Set<String> leastSecrecy() {
    return without(outputSecrecy, holds(Privilege.REMOVE));
  }

  /** The tags that stay on data of this secrecy once it has passed through. */
  Set<String> passOn(Set<String> secrecy) {
    Set<String> left = new TreeSet<>(secrecy);
    left.removeIf(this::canDeclassify);
    return union(left, leastSecrecy());
  }

  static Set<String> union(Set<String> first, Set<String> second) {
    Set<String> both = new TreeSet<>(first);
    both.addAll(second);
    return both;
  }

  static Set<String> without(Set<String> all, Set<String> some) {
    Set<String> rest = new TreeSet<>(all);
    rest.removeAll(some);
    return rest;
  }
}
