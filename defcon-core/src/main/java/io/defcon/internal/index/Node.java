package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.selector.PartPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place in the matching tree: the subscriptions whose requirements lead here, and the ways on.
 */
final class Node {
  /** Up to this many subscriptions, judging each is cheaper than narrowing by label. */
  static final int FEW = 4;

  private static final Object ANY_VALUE = new Object();

  /** The children for one path. */
  static final class Branch {
    final PartPath path;
    final Map<Object, Node> byKey = new HashMap<>(2);
    @Nullable Node anyValue;
    @Nullable Spans spans;

    Branch(PartPath path) {
      this.path = path;
    }
  }

  private final @Nullable Node parent;
  private final @Nullable Branch via;
  private final Object key;

  /** By the name of a part that can hold a value at the branch's path. */
  @Nullable Map<String, List<Branch>> branches;

  /** Those that see only what their reader can. */
  @Nullable Bucket labelled;

  /**
   * Whether each is also filed with its reader, as they are once there are more than {@link #FEW}.
   */
  boolean crowded;

  /** A bit for the hash of each name that {@link #branches} has had, which saves most look-ups. */
  long nameBits;

  /** Managed subscriptions and taps. */
  @Nullable Bucket unlabelled;

  /** Which search came here last, and how often. */
  long search;

  int visits;

  Node() {
    this(null, null, ANY_VALUE);
  }

  private Node(@Nullable Node parent, @Nullable Branch via, Object key) {
    this.parent = parent;
    this.via = via;
    this.key = key;
  }

  /** The child for a key of a requirement, or of {@link Spans}. */
  Node child(PartPath path, @Nullable Object childKey) {
    Branch branch = branch(path);
    if (childKey == null) {
      branch.anyValue =
          branch.anyValue == null ? new Node(this, branch, ANY_VALUE) : branch.anyValue;
      return branch.anyValue;
    } else if (Spans.isKey(childKey)) {
      branch.spans = branch.spans == null ? new Spans() : branch.spans;
      return branch.spans.child(childKey, () -> new Node(this, branch, childKey));
    }
    return branch.byKey.computeIfAbsent(childKey, k -> new Node(this, branch, k));
  }

  /** Two routes of one condition can end at one node, and it is filed there once. */
  boolean add(Indexed entry) {
    Bucket bucket = entry.reader == null ? unlabelled : labelled;
    Indexed last = bucket == null ? null : bucket.items[bucket.length - 1];
    if (last == entry) {
      return false;
    } else if (last != null && entry.condition.isSameAs(last.condition)) {
      entry.condition = last.condition;
    }
    if (entry.reader == null) {
      unlabelled = with(unlabelled, entry);
      return true;
    }
    labelled = with(labelled, entry);
    if (crowded) {
      entry.reader.file(this, entry);
    } else if (labelled.size > FEW) {
      crowded = true;
      labelled.forEach(each -> requireNonNull(each.reader).file(this, each));
    }
    return true;
  }

  void remove(Indexed entry) {
    if (entry.reader == null) {
      unlabelled = without(unlabelled, entry);
    } else {
      labelled = without(labelled, entry);
      if (crowded) {
        entry.reader.unfile(this, entry);
      }
      crowded &= labelled != null;
    }
    pruneIfEmpty();
  }

  private Branch branch(PartPath path) {
    branches = branches == null ? new HashMap<>(2) : branches;
    for (Branch branch : branches.getOrDefault(path.whole(), List.of())) {
      if (branch.path.equals(path)) {
        return branch;
      }
    }
    Branch branch = new Branch(path);
    for (String name : namesOf(path)) {
      nameBits |= 1L << name.hashCode();
      branches.computeIfAbsent(name, n -> new ArrayList<>(1)).add(branch);
    }
    return branch;
  }

  /** Keys can be tags, which must not stay referenced once their subscriptions are gone. */
  private void pruneIfEmpty() {
    if (parent == null
        || via == null
        || labelled != null
        || unlabelled != null
        || branches != null) {
      return;
    }
    if (key == ANY_VALUE) {
      via.anyValue = null;
    } else if (via.spans != null && Spans.isKey(key)) {
      via.spans.remove(key);
      via.spans = via.spans.isEmpty() ? null : via.spans;
    } else {
      via.byKey.remove(key);
    }
    if (via.anyValue == null && via.spans == null && via.byKey.isEmpty()) {
      parent.forget(via);
    }
  }

  private void forget(Branch branch) {
    Map<String, List<Branch>> all = requireNonNull(branches);
    for (String name : namesOf(branch.path)) {
      all.computeIfPresent(name, (n, list) -> list.remove(branch) && list.isEmpty() ? null : list);
    }
    branches = all.isEmpty() ? null : all;
    nameBits = all.isEmpty() ? 0 : nameBits;
    pruneIfEmpty();
  }

  private static List<String> namesOf(PartPath path) {
    return path.keys().isEmpty() ? List.of(path.whole()) : List.of(path.whole(), path.head());
  }

  private static Bucket with(@Nullable Bucket bucket, Indexed entry) {
    Bucket result = bucket == null ? new Bucket() : bucket;
    result.add(entry);
    return result;
  }

  private static @Nullable Bucket without(@Nullable Bucket bucket, Indexed entry) {
    requireNonNull(bucket).remove(entry);
    return bucket.size == 0 ? null : bucket;
  }
}
