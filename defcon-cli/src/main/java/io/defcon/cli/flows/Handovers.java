package io.defcon.cli.flows;

import io.defcon.Privilege;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out which privileges each party could be handed. A giver offers all that it may hand on at
 * the least secrecy that it can write at, and whoever can read that takes them.
 */
final class Handovers {
  /** The givers who can write at one secrecy. */
  private static final class Offer {
    final Set<String> secrecy;
    final Set<Party> givers = new LinkedHashSet<>();

    Offer(Set<String> secrecy) {
      this.secrecy = secrecy;
    }
  }

  private final List<Party> takers;
  private final Holders readers;
  private final Handed none;
  private final Map<Set<String>, Offer> offers = new HashMap<>();
  private final Map<String, List<Offer>> offersUnder = new HashMap<>();
  private final Map<Party, Offer> offerOf = new HashMap<>();

  /** Those that have grown, or that more parties can read, since they were last made. */
  private final Set<Offer> changed = new LinkedHashSet<>();

  private Handovers(List<Party> parties, Holders readers, Handed none) {
    this.takers = parties.stream().filter(party -> party.takesPrivileges).toList();
    this.readers = readers;
    this.none = none;
  }

  /** Gives the parties all that they could get, and keeps the readers of each tag in step. */
  static void complete(List<Party> parties, Holders readers, Handed none) {
    Handovers all = new Handovers(parties, readers, none);
    for (Party party : parties) {
      if (!party.granted(Privilege.DELEGATE_ADD).isEmpty()
          || !party.granted(Privilege.DELEGATE_REMOVE).isEmpty()) {
        all.enrol(party);
      }
    }
    while (!all.changed.isEmpty()) {
      Offer next = all.changed.iterator().next();
      all.changed.remove(next);
      all.make(next);
    }
  }

  private void enrol(Party giver) {
    Set<String> secrecy = giver.leastSecrecy();
    Offer offer = offerOf.get(giver);
    // A least secrecy only ever shrinks.
    if (offer == null || offer.secrecy.size() != secrecy.size()) {
      if (offer != null) {
        offer.givers.remove(giver);
      }
      offer = offers.computeIfAbsent(secrecy, this::open);
      offer.givers.add(giver);
      offerOf.put(giver, offer);
    }
    changed.add(offer);
  }

  private Offer open(Set<String> secrecy) {
    Offer offer = new Offer(secrecy);
    secrecy.forEach(tag -> offersUnder.computeIfAbsent(tag, any -> new ArrayList<>(1)).add(offer));
    return offer;
  }

  private void make(Offer offer) {
    Handed offered = none.plusGrantsOf(offer.givers);
    Set<Handed> counted = new HashSet<>();
    for (Party giver : offer.givers) {
      offered = counted.add(giver.handed()) ? giver.handed().plus(offered) : offered;
    }
    // Those who have been handed the same so far will have the same again.
    Handed all = offered;
    Map<Handed, Handed> results = new HashMap<>();
    Map<Handed, List<Party>> gaining = new LinkedHashMap<>();
    for (Party taker : candidates(offer.secrecy, all)) {
      Handed before = taker.handed();
      if (taker.takesPrivileges
          && canTake(taker, offer.secrecy, all)
          && !results.computeIfAbsent(before, own -> own.plus(all)).equals(before)) {
        gaining.computeIfAbsent(before, any -> new ArrayList<>()).add(taker);
      }
    }
    gaining.forEach((before, group) -> hand(group, before, results.getOrDefault(before, all)));
  }

  /** A taker can read all of the tags but one at most, and so one of any two. */
  private List<Party> candidates(Set<String> secrecy, Handed offered) {
    List<String> rarest = readers.rarest(secrecy, 2);
    if (!rarest.isEmpty() && !offered.canAdd(rarest.get(0))) {
      return readers.of(rarest.get(0));
    } else if (rarest.size() < 2) {
      return takers;
    }
    List<Party> either = new ArrayList<>(readers.of(rarest.get(0)));
    either.addAll(readers.of(rarest.get(1)));
    return Party.inOrder(either);
  }

  /** A part that carries ADD for a tag can start a managed instance that is cleared for it. */
  private static boolean canTake(Party taker, Set<String> secrecy, Handed offered) {
    int missing = 0;
    for (String tag : secrecy) {
      if (!taker.canRead(tag) && (++missing > 1 || !offered.canAdd(tag))) {
        return false;
      }
    }
    return true;
  }

  private void hand(List<Party> group, Handed before, Handed after) {
    BitSet numbers = new BitSet();
    for (Party taker : group) {
      numbers.set(taker.number);
      taker.hand(after);
      enrol(taker);
    }
    after
        .addableBeyond(before)
        .forEach(
            tag -> {
              readers.add(tag, numbers, group.size());
              changed.addAll(offersUnder.getOrDefault(tag, List.of()));
            });
  }
}
