package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.flow.Author;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.flow.SubscriberGroup;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A unit or port, with its worker's record of its input label and of its subscriptions at crowded
 * nodes.
 */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
public abstract class IndexedReader extends Principal {
  /** A pull unit changes its label first, and its worker hears of that later. */
  Label indexedAt;

  /**
   * How many of its subscriptions are at crowded nodes. While any is, it is among its tags'
   * readers.
   */
  int filed;

  // Most readers are at one or two crowded nodes, and a search finds those in this object.
  private @Nullable IndexNode firstNode;
  private @Nullable SubscriberGroup firstGroup;
  private @Nullable IndexNode secondNode;
  private @Nullable SubscriberGroup secondGroup;
  private @Nullable Map<IndexNode, SubscriberGroup> others;

  /** Makes one without privileges or subscriptions. */
  protected IndexedReader(Kind kind, Labels labels, Quota quota, Author author) {
    super(kind, labels, quota, author);
    this.indexedAt = labels.in();
  }

  @Nullable SubscriberGroup at(IndexNode node) {
    if (node == firstNode) {
      return firstGroup;
    }
    return node == secondNode ? secondGroup : others == null ? null : others.get(node);
  }

  void file(IndexNode node, IndexedSubscriber entry, Index index) {
    if (filed++ == 0) {
      indexedAt.secrecy().forEach(tag -> TagReaders.add(index, tag, this));
    }
    SubscriberGroup before = at(node);
    SubscriberGroup group = SubscriberGroup.with(before, entry);
    if (before == null ? firstNode == null : node == firstNode) {
      firstNode = node;
      firstGroup = group;
    } else if (before == null ? secondNode == null : node == secondNode) {
      secondNode = node;
      secondGroup = group;
    } else {
      others = others == null ? new HashMap<>() : others;
      others.put(node, group);
    }
  }

  void unfile(IndexNode node, IndexedSubscriber entry, Index index) {
    if (--filed == 0) {
      indexedAt.secrecy().forEach(tag -> TagReaders.remove(index, tag, this));
    }
    if (SubscriberGroup.without(at(node), entry) != null) {
      return;
    } else if (node == firstNode) {
      firstNode = null;
      firstGroup = null;
    } else if (node == secondNode) {
      secondNode = null;
      secondGroup = null;
    } else {
      requireNonNull(others).remove(node);
    }
  }
}
