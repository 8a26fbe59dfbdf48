package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Group;
import io.defcon.internal.flow.Subscriber;
import io.defcon.internal.flow.TagState;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Those on one worker who have a secrecy tag in their input label, and a subscription at a crowded
 * node. The tag itself keeps a list of these, one for each index that has any.
 */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
final class Audience {
  private final Index index;
  private final Tag tag;

  /** Another index's, for the same tag. */
  private volatile @Nullable Audience next;

  // The same index's, for other tags.
  private @Nullable Audience older;
  private @Nullable Audience newer;

  // Most tags have one or two readers, and a search finds those without leaving this object.
  private @Nullable Reader first;
  private @Nullable Reader second;
  private @Nullable Set<Reader> others;
  int size;

  // The last answer, which saves reading the readers, and the node as it was then.
  private @Nullable Node lastNode;
  private long lastChanges;
  private @Nullable Group lastFound;

  private Audience(Index index, Tag tag) {
    this.index = index;
    this.tag = tag;
  }

  static @Nullable Audience of(Index index, Tag tag) {
    Audience audience = (Audience) Internals.audiences(tag);
    while (audience != null && audience.index != index) {
      audience = audience.next;
    }
    return audience;
  }

  /** The smallest among the tags of a secret label, or null if one of them has none. */
  static @Nullable Audience fewest(Index index, Label secret) {
    return Internals.secrecy(secret) instanceof Tag only
        ? of(index, only)
        : fewest(index, secret.secrecy());
  }

  private static @Nullable Audience fewest(Index index, Set<Tag> tags) {
    Audience fewest = null;
    for (Tag tag : tags) {
      Audience audience = of(index, tag);
      if (audience == null) {
        return null;
      } else if (fewest == null || audience.size < fewest.size) {
        fewest = audience;
      }
    }
    return fewest;
  }

  static void add(Index index, Tag tag, Reader reader) {
    Audience audience = of(index, tag);
    if (audience == null) {
      audience = new Audience(index, tag);
      audience.link();
    }
    audience.add(reader);
  }

  private void add(Reader reader) {
    if (reader == first || reader == second || (others != null && others.contains(reader))) {
      return;
    }
    size++;
    forgetAnswer();
    if (first == null) {
      first = reader;
    } else if (second == null) {
      second = reader;
    } else {
      others = others == null ? new LinkedHashSet<>() : others;
      others.add(reader);
    }
  }

  static void remove(Index index, Tag tag, Reader reader) {
    Audience audience = of(index, tag);
    if (audience != null && audience.remove(reader) && --audience.size == 0) {
      audience.unlink();
    }
  }

  private void forgetAnswer() {
    lastNode = null;
    lastFound = null;
  }

  private boolean remove(Reader reader) {
    forgetAnswer();
    if (reader == first) {
      first = null;
    } else if (reader == second) {
      second = null;
    } else {
      return others != null && others.remove(reader);
    }
    return true;
  }

  private void link() {
    older = index.newestAudience;
    if (older != null) {
      older.newer = this;
    }
    index.newestAudience = this;
    synchronized (TagState.of(tag)) {
      next = (Audience) Internals.audiences(tag);
      Internals.setAudiences(tag, this);
    }
  }

  void unlink() {
    if (older != null) {
      older.newer = newer;
    }
    if (newer != null) {
      newer.older = older;
    } else {
      index.newestAudience = older;
    }
    synchronized (TagState.of(tag)) {
      Audience before = (Audience) requireNonNull(Internals.audiences(tag));
      if (before == this) {
        Internals.setAudiences(tag, next);
        return;
      }
      while (before.next != this) {
        before = requireNonNull(before.next);
      }
      before.next = next;
    }
  }

  /** Their subscriptions at a crowded node. */
  @Nullable Group subscriptionsAt(Node node) {
    return node == lastNode && node.changes == lastChanges ? lastFound : askReaders(node);
  }

  private @Nullable Group askReaders(Node node) {
    Group found =
        Group.union(first == null ? null : first.at(node), second == null ? null : second.at(node));
    if (others != null) {
      for (Reader reader : others) {
        found = Group.union(found, reader.at(node));
      }
    }
    if (found instanceof Subscriber) {
      lastNode = node;
      lastChanges = node.changes;
      lastFound = found;
    }
    return found;
  }
}
