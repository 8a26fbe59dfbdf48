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
final class DelegationSearch {
  /** The givers who can write at one secrecy. */
  private static final class Offer {
    final Set<String> secrecy;
    final Set<Participant> givers = new LinkedHashSet<>();

    Offer(Set<String> secrecy) {
      this.secrecy = secrecy;
    }
  }

  private final List<Participant> takers;
  private final TagHolders readers;
  private final DelegatedPrivileges none;
  private final Map<Set<String>, Offer> offers = new HashMap<>();
  private final Map<String, List<Offer>> offersUnder = new HashMap<>();
  private final Map<Participant, Offer> offerOf = new HashMap<>();

  /** Those that have grown, or that more parties can read, since they were last made. */
  private final Set<Offer> changed = new LinkedHashSet<>();

  private DelegationSearch(
      List<Participant> participants, TagHolders readers, DelegatedPrivileges none) {
    this.takers = participants.stream().filter(participant -> participant.takesPrivileges).toList();
    this.readers = readers;
    this.none = none;
  }

  /** Gives the parties all that they could get, and keeps the readers of each tag in step. */
  static void complete(
      List<Participant> participants, TagHolders readers, DelegatedPrivileges none) {
    DelegationSearch all = new DelegationSearch(participants, readers, none);
    for (Participant participant : participants) {
      if (!participant.granted(Privilege.DELEGATE_ADD).isEmpty()
          || !participant.granted(Privilege.DELEGATE_REMOVE).isEmpty()) {
        all.enrol(participant);
      }
    }
    while (!all.changed.isEmpty()) {
      Offer next = all.changed.iterator().next();
      all.changed.remove(next);
      all.make(next);
    }
  }

  private void enrol(Participant giver) {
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
    DelegatedPrivileges offered = none.plusGrantsOf(offer.givers);
    Set<DelegatedPrivileges> counted = new HashSet<>();
    for (Participant giver : offer.givers) {
      offered = counted.add(giver.delegated()) ? giver.delegated().plus(offered) : offered;
    }
    // Those who have been handed the same so far will have the same again.
    DelegatedPrivileges all = offered;
    Map<DelegatedPrivileges, DelegatedPrivileges> results = new HashMap<>();
    Map<DelegatedPrivileges, List<Participant>> gaining = new LinkedHashMap<>();
    for (Participant taker : candidates(offer.secrecy, all)) {
      DelegatedPrivileges before = taker.delegated();
      if (taker.takesPrivileges
          && canTake(taker, offer.secrecy, all)
          && !results.computeIfAbsent(before, own -> own.plus(all)).equals(before)) {
        gaining.computeIfAbsent(before, any -> new ArrayList<>()).add(taker);
      }
    }
    gaining.forEach((before, group) -> delegate(group, before, results.getOrDefault(before, all)));
  }

  /** A taker can read all of the tags but one at most, and so one of any two. */
  private List<Participant> candidates(Set<String> secrecy, DelegatedPrivileges offered) {
    List<String> rarest = readers.rarest(secrecy, 2);
    if (!rarest.isEmpty() && !offered.canAdd(rarest.get(0))) {
      return readers.of(rarest.get(0));
    } else if (rarest.size() < 2) {
      return takers;
    }
    List<Participant> either = new ArrayList<>(readers.of(rarest.get(0)));
    either.addAll(readers.of(rarest.get(1)));
    return Participant.inOrder(either);
  }

  /** A part that carries ADD for a tag can start a managed instance that is cleared for it. */
  private static boolean canTake(
      Participant taker, Set<String> secrecy, DelegatedPrivileges offered) {
    int missing = 0;
    for (String tag : secrecy) {
      if (!taker.canRead(tag) && (++missing > 1 || !offered.canAdd(tag))) {
        return false;
      }
    }
    return true;
  }

  private void delegate(
      List<Participant> group, DelegatedPrivileges before, DelegatedPrivileges after) {
    BitSet numbers = new BitSet();
    for (Participant taker : group) {
      numbers.set(taker.number);
      taker.delegate(after);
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
