package io.defcon.cli.flows;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of secrecy tags, with what {@link FlowGraph} has worked out about it. There is one object
 * for each set, so that a hub's thousands of tags are gone through once, and not for every tenant.
 */
final class SecrecySet {
  /** Up to this size, comparing two is quicker than looking the answer up. */
  private static final int SMALL = 32;

  /** What a reader can do with such data: write it at a secrecy, for those who make a demand. */
  record Move(SecrecySet secrecy, @Nullable String declassifier, FlowGraph.Demand demand) {}

  final Set<String> tags;

  /** The tag with the fewest readers, unless it is public. */
  final @Nullable String rarest;

  /** In the file's order, by the endorsement that they demand. */
  @Nullable Map<FlowGraph.Demand, List<Participant>> readers;

  @Nullable List<Move> moves;
  private final Map<SecrecySet, Boolean> includes = new HashMap<>(0);

  SecrecySet(Set<String> tags, @Nullable String rarest) {
    this.tags = tags;
    this.rarest = rarest;
  }

  /** Whether it has all the tags of another. */
  boolean includes(SecrecySet other) {
    if (other.tags.size() >= tags.size()) {
      return equals(other);
    }
    return other.tags.size() <= SMALL
        ? tags.containsAll(other.tags)
        : includes.computeIfAbsent(other, any -> tags.containsAll(other.tags));
  }
}
