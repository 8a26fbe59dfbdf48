package io.defcon.node.internal.trust;

import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Which node is trusted with which tag. Only public acts add to it, and never the passing of an
 * event: or a secret event could change what becomes of a public one. Thread-safe.
 */
public final class TrustStore {
  /** The source of those that the host gives, which have no limit and are not saved. */
  public static final String HOST = "";

  public static final int MAX_PER_SOURCE = 4_096;

  /** A delegation, and the peer or deployment that it came from. */
  public record Held(Delegation delegation, String source) {}

  private record Key(TagName tag, NodeId subject) {}

  private final Map<Key, Held> held = new ConcurrentHashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private volatile long changes;
  private final AtomicLong additions = new AtomicLong();

  public boolean trusts(NodeId node, TagName tag, long now) {
    return tag.creator().equals(node) || proof(node, tag, now) != null;
  }

  /** When that trust ends, which is now if there is none. */
  public long until(NodeId node, TagName tag, long now) {
    if (tag.creator().equals(node)) {
      return Long.MAX_VALUE;
    }
    Delegation proof = proof(node, tag, now);
    return proof == null ? now : proof.expiry().toEpochMilli();
  }

  /** The delegation of the tag or its class to that node that lasts longest, if one holds now. */
  public @Nullable Delegation proof(NodeId node, TagName tag, long now) {
    Held best = held.get(new Key(tag, node));
    if (tag.kind() == TagName.Kind.MEMBER && !tag.name().isEmpty()) {
      Held ofClass = held.get(new Key(TagName.classOf(tag.creator(), tag.name()), node));
      best = ofClass != null && outlasts(ofClass.delegation, best) ? ofClass : best;
    }
    return best != null && holds(best.delegation, now) ? best.delegation : null;
  }

  public static boolean holds(Delegation delegation, long now) {
    return now < delegation.expiry().toEpochMilli();
  }

  /** Adds it with its parents. False if its source has too many. */
  public synchronized boolean add(Delegation delegation, String source) {
    Key key = new Key(delegation.tag(), delegation.subject());
    if (!source.equals(HOST)
        && !held.containsKey(key)
        && counts.getOrDefault(source, 0) >= MAX_PER_SOURCE) {
      return false;
    }
    if (outlasts(delegation, held.get(key))) {
      Held replaced = held.put(key, new Held(delegation, source));
      additions.incrementAndGet();
      count(source, 1);
      if (replaced != null) {
        count(replaced.source, -1);
      }
    }
    delegation.parent().ifPresent(parent -> add(parent, source));
    return true;
  }

  /** Takes out those that have expired, and gives them. */
  public synchronized List<Held> purge(long now) {
    List<Held> expired = new ArrayList<>();
    held.forEach(
        (key, one) -> {
          if (!holds(one.delegation, now)) {
            held.remove(key);
            count(one.source, -1);
            expired.add(one);
          }
        });
    return expired;
  }

  /** Those that one node has given another. */
  public List<Delegation> between(NodeId issuer, NodeId subject) {
    return held.values().stream()
        .map(Held::delegation)
        .filter(one -> one.issuer().equals(issuer) && one.subject().equals(subject))
        .toList();
  }

  /** Those that came from peers and units. */
  public List<Held> learned() {
    return held.values().stream().filter(one -> !one.source.equals(HOST)).toList();
  }

  /** Grows whenever some node is trusted with more, or for longer. */
  public long additions() {
    return additions.get();
  }

  /** Grows whenever {@link #learned} changes. */
  public long changes() {
    return changes;
  }

  private synchronized void count(String source, int change) {
    counts.merge(source, change, (was, more) -> was + more == 0 ? null : was + more);
    changes += source.equals(HOST) ? 0 : 1;
  }

  private static boolean outlasts(Delegation delegation, @Nullable Held other) {
    return other == null || delegation.expiry().isAfter(other.delegation.expiry());
  }
}
