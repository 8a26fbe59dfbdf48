package io.defcon.internal.index;

import io.defcon.Tag;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Those who have one secrecy tag in their input label, and have a subscription. */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
final class Audience extends Table.Entry {
  // Most tags have one or two readers, and a search finds those without leaving this object.
  @Nullable Reader first;
  @Nullable Reader second;
  private @Nullable Set<Reader> others;

  int size;

  Audience(Tag tag) {
    super(tag, tag.hashCode());
  }

  void add(Reader reader) {
    if (reader == first || reader == second || (others != null && others.contains(reader))) {
      return;
    }
    size++;
    if (first == null) {
      first = reader;
    } else if (second == null) {
      second = reader;
    } else {
      others = others == null ? new LinkedHashSet<>() : others;
      others.add(reader);
    }
  }

  void remove(Reader reader) {
    if (reader == first) {
      first = null;
    } else if (reader == second) {
      second = null;
    } else if (others == null || !others.remove(reader)) {
      return;
    }
    size--;
  }

  /** Adds their subscriptions at a crowded node. */
  void collect(Node node, Candidates found) {
    collect(first, node, found);
    collect(second, node, found);
    if (others != null) {
      for (Reader reader : others) {
        collect(reader, node, found);
      }
    }
  }

  private static void collect(@Nullable Reader reader, Node node, Candidates found) {
    Group group = reader == null ? null : reader.at(node);
    if (group != null) {
      found.add(group);
    }
  }
}
