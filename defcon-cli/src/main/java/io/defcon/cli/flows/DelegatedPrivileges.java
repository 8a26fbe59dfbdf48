package io.defcon.cli.flows;

import static java.util.Objects.requireNonNull;

import io.defcon.Privilege;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The privileges that a party could be handed, each with the right to hand it on. Immutable, so
 * that the thousands of parties who could get the same share one.
 */
final class DelegatedPrivileges {
  private final List<String> tags;
  private final Map<String, Integer> numbers;
  private final BitSet add;
  private final BitSet remove;
  final int adds;

  private DelegatedPrivileges(
      List<String> tags, Map<String, Integer> numbers, BitSet add, BitSet remove) {
    this.tags = tags;
    this.numbers = numbers;
    this.add = add;
    this.remove = remove;
    this.adds = add.cardinality();
  }

  /** None over any of these tags. */
  static DelegatedPrivileges none(List<String> tags) {
    Map<String, Integer> numbers = new HashMap<>();
    tags.forEach(tag -> numbers.put(tag, numbers.size()));
    return new DelegatedPrivileges(tags, numbers, new BitSet(), new BitSet());
  }

  boolean isEmpty() {
    return adds == 0 && remove.isEmpty();
  }

  boolean canAdd(String tag) {
    return adds > 0 && add.get(indexOf(tag));
  }

  boolean canRemove(String tag) {
    return !remove.isEmpty() && remove.get(indexOf(tag));
  }

  boolean canRemoveAny(Set<String> some) {
    return !remove.isEmpty() && some.stream().anyMatch(this::canRemove);
  }

  /** A tag's place in the file. */
  int indexOf(String tag) {
    return requireNonNull(numbers.get(tag));
  }

  /** The tags that it can add and the other cannot. */
  Stream<String> addableBeyond(DelegatedPrivileges other) {
    BitSet more = (BitSet) add.clone();
    more.andNot(other.add);
    return more.stream().mapToObj(tags::get);
  }

  Stream<String> addable() {
    return add.stream().mapToObj(tags::get);
  }

  Stream<String> addableAndRemovable() {
    if (!add.intersects(remove)) {
      return Stream.empty();
    }
    return add.stream().filter(remove::get).mapToObj(tags::get);
  }

  /** With those that these parties were granted the right to hand on. */
  DelegatedPrivileges plusGrantsOf(Iterable<Participant> givers) {
    BitSet moreAdd = new BitSet();
    BitSet moreRemove = new BitSet();
    for (Participant giver : givers) {
      giver.granted(Privilege.DELEGATE_ADD).forEach(tag -> moreAdd.set(indexOf(tag)));
      giver.granted(Privilege.DELEGATE_REMOVE).forEach(tag -> moreRemove.set(indexOf(tag)));
    }
    return plus(new DelegatedPrivileges(tags, numbers, moreAdd, moreRemove));
  }

  /** This very object if the other brings nothing new, and the other if this does not. */
  DelegatedPrivileges plus(DelegatedPrivileges other) {
    if (other.isEmpty() || equals(other)) {
      return this;
    } else if (isEmpty()) {
      return other;
    }
    BitSet allAdd = (BitSet) add.clone();
    BitSet allRemove = (BitSet) remove.clone();
    allAdd.or(other.add);
    allRemove.or(other.remove);
    if (allAdd.equals(add) && allRemove.equals(remove)) {
      return this;
    }
    return allAdd.equals(other.add) && allRemove.equals(other.remove)
        ? other
        : new DelegatedPrivileges(tags, numbers, allAdd, allRemove);
  }
}
