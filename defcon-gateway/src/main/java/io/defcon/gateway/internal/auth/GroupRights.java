package io.defcon.gateway.internal.auth;

import io.defcon.Tag;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the clients in a group, or in several, may do. */
public record GroupRights(
    Set<Tag> read,
    Set<Tag> endorsed,
    Set<Tag> verified,
    Set<String> audiences,
    boolean subscribes,
    boolean operates) {
  public static final GroupRights NONE =
      new GroupRights(Set.of(), Set.of(), Set.of(), Set.of(), false, false);

  public GroupRights plus(GroupRights other) {
    return new GroupRights(
        union(read, other.read),
        union(endorsed, other.endorsed),
        union(verified, other.verified),
        union(audiences, other.audiences),
        subscribes || other.subscribes,
        operates || other.operates);
  }

  private static <T> Set<T> union(Set<T> first, Set<T> second) {
    return second.isEmpty()
        ? first
        : Stream.concat(first.stream(), second.stream()).collect(Collectors.toUnmodifiableSet());
  }
}
