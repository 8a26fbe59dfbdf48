package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For each secrecy tag, who has it in an input label and has a subscription. */
final class Readers {
  /** Up to this many, they are kept in a list that is copied at each change. */
  private static final int FEW = 8;

  private final Map<Tag, Collection<Reader>> byTag = new HashMap<>();

  void add(Tag tag, Reader reader) {
    byTag.merge(tag, List.of(reader), Readers::union);
  }

  private static Collection<Reader> union(Collection<Reader> readers, Collection<Reader> one) {
    if (readers instanceof Set) {
      readers.addAll(one);
      return readers;
    } else if (readers.containsAll(one)) {
      return readers;
    }
    List<Reader> more = new ArrayList<>(readers);
    more.addAll(one);
    return more.size() <= FEW ? List.copyOf(more) : new LinkedHashSet<>(more);
  }

  void remove(Tag tag, Reader reader) {
    byTag.computeIfPresent(
        tag,
        (key, readers) -> {
          if (readers.size() == 1) {
            return readers.contains(reader) ? null : readers;
          }
          Collection<Reader> fewer = readers instanceof Set ? readers : new ArrayList<>(readers);
          fewer.remove(reader);
          return fewer instanceof Set ? fewer : List.copyOf(fewer);
        });
  }

  /** A few that include all who can read this label, or null if it has no secrecy. */
  @Nullable Collection<Reader> of(Label label) {
    Collection<Reader> fewest = null;
    for (Tag tag : label.secrecy()) {
      Collection<Reader> readers = byTag.getOrDefault(tag, List.of());
      if (fewest == null || readers.size() < fewest.size()) {
        fewest = readers;
      }
    }
    return fewest;
  }
}
