package io.defcon.cli.flows;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * For each tag, the parties that hold it in one way, such as being able to read it. With this no
 * question about a tag has to ask every party. To be able to add a tag is to hold it in every way.
 */
final class TagHolders {
  /** Those who could be handed {@code ADD}, by their numbers. */
  private static final class Takers {
    final BitSet numbers = new BitSet();
    int count;
  }

  private final List<Participant> participants;
  private final List<Participant> trusted;
  private final Map<String, List<Participant>> byFile = new HashMap<>();
  private final Map<String, Takers> byDelegation;

  /** Takes the tags that the file gives each party. */
  TagHolders(List<Participant> participants, Function<Participant, Stream<String>> given) {
    this(participants, given, new HashMap<>());
  }

  private TagHolders(
      List<Participant> participants,
      Function<Participant, Stream<String>> given,
      Map<String, Takers> byDelegation) {
    this.participants = participants;
    this.trusted = participants.stream().filter(participant -> participant.isTrusted).toList();
    this.byDelegation = byDelegation;
    for (Participant participant : participants) {
      given
          .apply(participant)
          .forEach(tag -> byFile.computeIfAbsent(tag, any -> new ArrayList<>(2)).add(participant));
    }
  }

  /** The same for another way to hold a tag. */
  TagHolders inAnotherWay(Function<Participant, Stream<String>> given) {
    return new TagHolders(participants, given, byDelegation);
  }

  /** These parties could be handed {@code ADD} for a tag, which they could not before. */
  void add(String tag, BitSet numbers, int count) {
    Takers takers = byDelegation.computeIfAbsent(tag, any -> new Takers());
    takers.numbers.or(numbers);
    takers.count += count;
  }

  /** In the file's order. */
  List<Participant> of(String tag) {
    List<Participant> all = new ArrayList<>(byFile.getOrDefault(tag, List.of()));
    all.addAll(trusted);
    Takers takers = byDelegation.get(tag);
    if (takers != null) {
      takers.numbers.stream().forEach(number -> all.add(participants.get(number)));
    }
    return Participant.inOrder(all);
  }

  /** Of these tags, those so many that have the fewest holders. */
  List<String> rarest(Collection<String> tags, int howMany) {
    return tags.stream().sorted(Comparator.comparingInt(this::count)).limit(howMany).toList();
  }

  private int count(String tag) {
    Takers takers = byDelegation.get(tag);
    return byFile.getOrDefault(tag, List.of()).size() + (takers == null ? 0 : takers.count);
  }
}
