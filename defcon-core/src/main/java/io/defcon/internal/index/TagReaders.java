package io.defcon.internal.index;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.flow.SubscriberGroup;
import io.defcon.internal.flow.TagState;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Those on one worker who have a secrecy tag in their input label, and a subscription at a crowded
 * node. The tag itself keeps a list of these, one for each index that has any.
 */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
final class TagReaders {
  private final Index index;
  private final Tag tag;

  /** Another index's, for the same tag. */
  private volatile @Nullable TagReaders next;

  // The same index's, for other tags.
  private @Nullable TagReaders older;
  private @Nullable TagReaders newer;

  // Most tags have one or two readers, and a search finds those without leaving this object.
  private @Nullable IndexedReader first;
  private @Nullable IndexedReader second;
  private @Nullable Set<IndexedReader> others;
  int size;

  // The last answer, which saves reading the readers, and the node as it was then.
  private @Nullable IndexNode lastNode;
  private long lastChanges;
  private @Nullable SubscriberGroup lastFound;

  private TagReaders(Index index, Tag tag) {
    this.index = index;
    this.tag = tag;
  }

  static @Nullable TagReaders of(Index index, Tag tag) {
    TagReaders tagReaders = (TagReaders) API.readerLists(tag);
    while (tagReaders != null && tagReaders.index != index) {
      tagReaders = tagReaders.next;
    }
    return tagReaders;
  }

  /** The smallest among the tags of a secret label, or null if one of them has none. */
  static @Nullable TagReaders fewest(Index index, Label secret) {
    return API.secrecy(secret) instanceof Tag only
        ? of(index, only)
        : fewest(index, secret.secrecy());
  }

  private static @Nullable TagReaders fewest(Index index, Set<Tag> tags) {
    TagReaders fewest = null;
    for (Tag tag : tags) {
      TagReaders tagReaders = of(index, tag);
      if (tagReaders == null) {
        return null;
      } else if (fewest == null || tagReaders.size < fewest.size) {
        fewest = tagReaders;
      }
    }
    return fewest;
  }

  static void add(Index index, Tag tag, IndexedReader reader) {
    TagReaders tagReaders = of(index, tag);
    if (tagReaders == null) {
      tagReaders = new TagReaders(index, tag);
      tagReaders.link();
    }
    tagReaders.add(reader);
  }

  private void add(IndexedReader reader) {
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

  static void remove(Index index, Tag tag, IndexedReader reader) {
    TagReaders tagReaders = of(index, tag);
    if (tagReaders != null && tagReaders.remove(reader) && --tagReaders.size == 0) {
      tagReaders.unlink();
    }
  }

  private void forgetAnswer() {
    lastNode = null;
    lastFound = null;
  }

  private boolean remove(IndexedReader reader) {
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
    older = index.newestReaders;
    if (older != null) {
      older.newer = this;
    }
    index.newestReaders = this;
    synchronized (TagState.of(tag)) {
      next = (TagReaders) API.readerLists(tag);
      API.setReaderLists(tag, this);
    }
  }

  void unlink() {
    if (older != null) {
      older.newer = newer;
    }
    if (newer != null) {
      newer.older = older;
    } else {
      index.newestReaders = older;
    }
    synchronized (TagState.of(tag)) {
      TagReaders before = (TagReaders) requireNonNull(API.readerLists(tag));
      if (before == this) {
        API.setReaderLists(tag, next);
        return;
      }
      while (before.next != this) {
        before = requireNonNull(before.next);
      }
      before.next = next;
    }
  }

  /** Their subscriptions at a crowded node. */
  @Nullable SubscriberGroup subscriptionsAt(IndexNode node) {
    return node == lastNode && node.changes == lastChanges ? lastFound : askReaders(node);
  }

  private @Nullable SubscriberGroup askReaders(IndexNode node) {
    SubscriberGroup found =
        SubscriberGroup.union(
            first == null ? null : first.at(node), second == null ? null : second.at(node));
    if (others != null) {
      for (IndexedReader reader : others) {
        found = SubscriberGroup.union(found, reader.at(node));
      }
    }
    if (found instanceof LabelledSubscriber) {
      lastNode = node;
      lastChanges = node.changes;
      lastFound = found;
    }
    return found;
  }
}
