package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.selector.PartPath;
import io.defcon.internal.selector.Requirement;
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

  /** The same by reader, once there are more than {@link #FEW}. */
  @Nullable Map<Reader, Bucket> byReader;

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

  Node child(Requirement requirement) {
    Branch branch = branch(requirement.path());
    if (requirement.key() != null) {
      return branch.byKey.computeIfAbsent(requirement.key(), k -> new Node(this, branch, k));
    }
    if (branch.anyValue == null) {
      branch.anyValue = new Node(this, branch, ANY_VALUE);
    }
    return branch.anyValue;
  }

  void add(Indexed entry) {
    if (entry.reader == null) {
      unlabelled = with(unlabelled, entry);
      return;
    }
    labelled = with(labelled, entry);
    if (byReader != null) {
      fileByReader(entry);
    } else if (labelled.size > FEW) {
      byReader = new HashMap<>();
      labelled.forEach(this::fileByReader);
    }
  }

  void remove(Indexed entry) {
    if (entry.reader == null) {
      unlabelled = without(unlabelled, entry);
    } else {
      labelled = without(labelled, entry);
      if (labelled == null) {
        byReader = null;
      } else if (byReader != null) {
        byReader.computeIfPresent(entry.reader, (reader, bucket) -> without(bucket, entry));
      }
    }
    pruneIfEmpty();
  }

  private void fileByReader(Indexed entry) {
    requireNonNull(byReader).computeIfAbsent(entry.reader, reader -> new Bucket()).add(entry);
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
    } else {
      via.byKey.remove(key);
    }
    if (via.anyValue == null && via.byKey.isEmpty()) {
      parent.forget(via);
    }
  }

  private void forget(Branch branch) {
    Map<String, List<Branch>> all = requireNonNull(branches);
    for (String name : namesOf(branch.path)) {
      all.computeIfPresent(name, (n, list) -> list.remove(branch) && list.isEmpty() ? null : list);
    }
    branches = all.isEmpty() ? null : all;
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
