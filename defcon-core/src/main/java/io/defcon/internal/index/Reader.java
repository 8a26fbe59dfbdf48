package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The worker's record of one unit's or port's input label, and of its subscriptions at crowded
 * nodes.
 */
public final class Reader {
  Label label;
  int subscriptions;

  // Most readers are at one or two crowded nodes, and a search finds those without leaving this
  // object.
  private @Nullable Node firstNode;
  private @Nullable Bucket firstBucket;
  private @Nullable Node secondNode;
  private @Nullable Bucket secondBucket;
  private @Nullable Map<Node, Bucket> others;

  /** Makes one with the label that its owner starts with. */
  public Reader(Label label) {
    this.label = label;
  }

  @Nullable Bucket at(Node node) {
    if (node == firstNode) {
      return firstBucket;
    }
    return node == secondNode ? secondBucket : others == null ? null : others.get(node);
  }

  void file(Node node, Indexed entry) {
    Bucket bucket = at(node);
    if (bucket == null) {
      bucket = new Bucket();
      if (firstNode == null) {
        firstNode = node;
        firstBucket = bucket;
      } else if (secondNode == null) {
        secondNode = node;
        secondBucket = bucket;
      } else {
        others = others == null ? new HashMap<>() : others;
        others.put(node, bucket);
      }
    }
    bucket.add(entry);
  }

  void unfile(Node node, Indexed entry) {
    Bucket bucket = requireNonNull(at(node));
    bucket.remove(entry);
    if (bucket.size > 0) {
      return;
    } else if (node == firstNode) {
      firstNode = null;
      firstBucket = null;
    } else if (node == secondNode) {
      secondNode = null;
      secondBucket = null;
    } else {
      requireNonNull(others).remove(node);
    }
  }
}
