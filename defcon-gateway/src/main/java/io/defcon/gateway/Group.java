package io.defcon.gateway;

import io.defcon.Tag;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the clients in a group may do. A client in several may do all that any of them may.
 * Immutable; each method returns a changed copy.
 */
public final class Group {
  private static final Group NOTHING =
      new Group(Set.of(), Set.of(), Set.of(), Set.of(), false, false);

  final Set<Tag> read;
  final Set<Tag> endorsed;
  final Set<Tag> verified;
  final Set<String> audiences;
  final boolean subscribes;
  final boolean operates;

  private Group(
      Set<Tag> read,
      Set<Tag> endorsed,
      Set<Tag> verified,
      Set<String> audiences,
      boolean subscribes,
      boolean operates) {
    this.read = read;
    this.endorsed = endorsed;
    this.verified = verified;
    this.audiences = audiences;
    this.subscribes = subscribes;
    this.operates = operates;
  }

  /** One that may do nothing, until an {@linkplain GatewayBuilder#audience audience} has it. */
  public static Group create() {
    return NOTHING;
  }

  /** May subscribe, and gets what is public and what is secret to these tags. */
  public Group read(Tag... tags) {
    return plus(new Group(setOf(tags), Set.of(), Set.of(), Set.of(), tags.length > 0, false));
  }

  /** May subscribe, even if it reads no tag and so gets only what is public. */
  public Group subscribe() {
    return plus(new Group(Set.of(), Set.of(), Set.of(), Set.of(), true, false));
  }

  /** All that it publishes has these integrity tags. It may also {@link #verify} them. */
  public Group endorse(Tag... tags) {
    return plus(new Group(Set.of(), setOf(tags), setOf(tags), Set.of(), false, false));
  }

  /** May ask, by a tag's name, that a subscription take only what has that integrity tag. */
  public Group verify(Tag... tags) {
    return plus(new Group(Set.of(), Set.of(), setOf(tags), Set.of(), false, false));
  }

  /**
   * May publish, with policies that name these audiences, of which {@link Policy#PUBLIC} is one.
   */
  public Group publishTo(String... names) {
    return plus(new Group(Set.of(), Set.of(), Set.of(), Set.copyOf(List.of(names)), false, false));
  }

  /** May read the health and the metrics, whose counts tell of all clients' traffic. */
  public Group operate() {
    return plus(new Group(Set.of(), Set.of(), Set.of(), Set.of(), false, true));
  }

  Group plus(Group other) {
    return new Group(
        union(read, other.read),
        union(endorsed, other.endorsed),
        union(verified, other.verified),
        union(audiences, other.audiences),
        subscribes || other.subscribes,
        operates || other.operates);
  }

  private static Set<Tag> setOf(Tag[] tags) {
    return Set.copyOf(List.of(tags));
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    return second.isEmpty()
        ? first
        : Stream.concat(first.stream(), second.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
