package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For each secrecy tag, who has it in an input label and has a subscription. */
final class Readers {
  /** A lone reader is kept as an immutable set, since most tags never have a second. */
  private final Map<Tag, Set<Reader>> byTag = new HashMap<>();

  void add(Tag tag, Reader reader) {
    Set<Reader> readers = byTag.get(tag);
    if (readers == null) {
      byTag.put(tag, Set.of(reader));
    } else if (readers instanceof LinkedHashSet) {
      readers.add(reader);
    } else {
      Set<Reader> several = new LinkedHashSet<>(readers);
      several.add(reader);
      byTag.put(tag, several);
    }
  }

  void remove(Tag tag, Reader reader) {
    Set<Reader> readers = byTag.get(tag);
    if (readers != null && readers.contains(reader)) {
      if (readers.size() == 1) {
        byTag.remove(tag);
      } else {
        readers.remove(reader);
      }
    }
  }

  /** A small set that includes all who can read this label, or null if it has no secrecy. */
  @Nullable Set<Reader> of(Label label) {
    Set<Reader> fewest = null;
    for (Tag tag : label.secrecy()) {
      Set<Reader> readers = byTag.getOrDefault(tag, Set.of());
      if (fewest == null || readers.size() < fewest.size()) {
        fewest = readers;
      }
    }
    return fewest;
  }
}
