package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.filter.PartPath;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.flow.SubscriberGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place in the matching tree: the subscriptions whose requirements lead here, and the ways on.
 */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
public final class IndexNode extends ChainedTable.Entry {
  /** Up to this many subscriptions, trying each is cheaper than narrowing them down. */
  static final int FEW = 4;

  /**
   * Up to this many branches, looking for each one's part is cheaper than going through the parts.
   */
  private static final int FEW_BRANCHES = 8;

  final @Nullable IndexBranch via;

  /** The branches, until there are more than a few. */
  IndexBranch @Nullable [] few;

  /** The one branch, if nothing is filed here and all that a text leads to is its child in that. */
  volatile @Nullable IndexBranch straight;

  /** The branches after that, by the name of a part that can hold a value at their path. */
  @Nullable Map<String, List<IndexBranch>> byName;

  /** Those that see only what their reader can. */
  @Nullable SubscriberGroup labelled;

  /** Whether each is also filed with its reader, as they are once there are more than a few. */
  boolean crowded;

  /** Whether it is a leaf below the root, and has only labelled subscriptions. */
  boolean simple;

  /** How often a labelled subscription has come or gone. */
  long changes;

  /** Managed subscriptions and taps. */
  @Nullable SubscriberGroup unlabelled;

  IndexNode(@Nullable IndexBranch via, Object key, long bits) {
    super(key, bits);
    this.via = via;
  }

  /** Two routes of one condition can end at one node, and it is filed there once. */
  boolean add(IndexedSubscriber entry, Index index) {
    LabelledSubscriber last =
        SubscriberGroup.newest(entry.reader() == null ? unlabelled : labelled);
    if (last == entry) {
      return false;
    } else if (last != null) {
      entry.shareFilter(last);
    }
    if (entry.reader() == null) {
      unlabelled = SubscriberGroup.with(unlabelled, entry);
      update();
      return true;
    }
    labelled = SubscriberGroup.with(labelled, entry);
    changes++;
    update();
    if (crowded) {
      requireNonNull(entry.reader()).file(this, entry, index);
    } else if (SubscriberGroup.size(labelled) > FEW) {
      crowded = true;
      for (LabelledSubscriber member : SubscriberGroup.members(labelled)) {
        IndexedSubscriber each = (IndexedSubscriber) member;
        requireNonNull(each.reader()).file(this, each, index);
      }
    }
    return true;
  }

  void remove(IndexedSubscriber entry, Index index) {
    if (entry.reader() == null) {
      unlabelled = SubscriberGroup.without(unlabelled, entry);
    } else {
      labelled = SubscriberGroup.without(labelled, entry);
      changes++;
      if (crowded) {
        requireNonNull(entry.reader()).unfile(this, entry, index);
      }
      crowded &= labelled != null;
    }
    pruneIfEmpty();
  }

  /** The branch for a path. It is made if need be. */
  IndexBranch branch(PartPath path) {
    List<IndexBranch> near = near(path.whole());
    for (IndexBranch branch : near) {
      if (branch.path == path || branch.path.equals(path)) {
        return branch;
      }
    }
    IndexBranch branch = new IndexBranch(this, path);
    if (byName == null && near.size() < FEW_BRANCHES) {
      few = near.toArray(new IndexBranch[near.size() + 1]);
      few[near.size()] = branch;
      update();
      return branch;
    } else if (byName == null) {
      few = null;
      near.forEach(this::fileByName);
    }
    fileByName(branch);
    update();
    return branch;
  }

  /** The branches that a part of this name may lead into, and perhaps a few more. */
  List<IndexBranch> near(String name) {
    return byName != null
        ? byName.getOrDefault(name, List.of())
        : few != null ? Arrays.asList(few) : List.of();
  }

  /** How many subscriptions are filed here. */
  int size() {
    return SubscriberGroup.size(labelled) + SubscriberGroup.size(unlabelled);
  }

  Collection<IndexBranch> branches() {
    return byName != null
        ? byName.values().stream().flatMap(List::stream).distinct().toList()
        : near("");
  }

  boolean isLeaf() {
    return few == null && byName == null;
  }

  /** After a change here, or in a branch. */
  void update() {
    simple = via != null && isLeaf() && unlabelled == null;
    IndexBranch way =
        few != null && few.length == 1 && few[0].isByValue() && size() == 0 ? few[0] : null;
    if (straight != way) {
      straight = way;
    }
  }

  private void fileByName(IndexBranch branch) {
    byName = byName == null ? new HashMap<>() : byName;
    for (String name : branch.names()) {
      byName.computeIfAbsent(name, key -> new ArrayList<>(1)).add(branch);
    }
  }

  /** Takes out a branch that has no children left. */
  void forget(IndexBranch branch) {
    if (byName == null) {
      List<IndexBranch> rest = new ArrayList<>(Arrays.asList(requireNonNull(few)));
      rest.remove(branch);
      few = rest.isEmpty() ? null : rest.toArray(new IndexBranch[0]);

    } else {
      for (String name : branch.names()) {
        byName.computeIfPresent(
            name, (key, list) -> list.remove(branch) && list.isEmpty() ? null : list);
      }
      byName = byName.isEmpty() ? null : byName;
    }
    pruneIfEmpty();
  }

  /** Keys can be tags, which must not stay referenced once their subscriptions are gone. */
  private void pruneIfEmpty() {
    update();
    if (via != null && size() == 0 && isLeaf()) {
      via.prune(this);
    }
  }
}
