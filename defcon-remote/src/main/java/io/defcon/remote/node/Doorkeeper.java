package io.defcon.remote.node;

import io.defcon.remote.internal.bytes.In;
import io.defcon.remote.internal.crypto.Header;
import io.defcon.remote.internal.crypto.Opener;
import io.defcon.remote.trust.NodeId;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets a record through only if a peer sealed it for this node, lately, and it has not come before.
 * For one thread.
 */
final class Doorkeeper {
  /** A record that has passed. Its contents go on after the expiry. */
  record Opened(Peer sender, In contents) {}

  private record Known(Peer peer, Opener opener) {}

  private final Common common;
  private final Map<NodeId, Known> senders = new HashMap<>();
  private final Map<NodeId, Position.Mark> marks;

  Doorkeeper(Common common, Map<NodeId, Position.Mark> marks) {
    this.common = common;
    this.marks = new HashMap<>(marks);
    for (Peer peer : common.peers()) {
      senders.put(peer.id, new Known(peer, new Opener(common.keys(), peer.id.toBytes())));
    }
  }

  Map<NodeId, Position.Mark> marks() {
    return Map.copyOf(marks);
  }

  /**
   * Null, with a report, if the record is to be dropped.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  @Nullable Opened open(long offset, byte[] record) {
    Header header = Header.of(record);
    Known sender = senders.get(NodeId.of(header.sender()));
    if (!NodeId.of(header.recipient()).equals(common.self())) {
      return drop(
          Incident.Kind.MISADDRESSED, offset, "it is for another node. Give each its topic");
    } else if (sender == null) {
      return drop(
          Incident.Kind.MISADDRESSED,
          offset,
          "it claims to be from " + NodeId.of(header.sender()) + ", which is not among the peers");
    }
    Peer peer = sender.peer;
    In contents;
    try {
      contents = new In(sender.opener.open(record, header));
    } catch (GeneralSecurityException e) {
      return drop(Incident.Kind.ALTERED, offset, peer + " did not seal it like that");
    }
    Position.Mark last = marks.get(peer.id);
    if (last != null && header.epoch() < last.epoch()) {
      return drop(
          Incident.Kind.REPLAYED,
          offset,
          "it is from before the start of "
              + peer
              + " at "
              + Instant.ofEpochMilli(last.epoch())
              + ". If this goes on, that node has lost its state: restart it after that time, or give it a new key");
    } else if (!advance(peer, new Position.Mark(header.epoch(), header.sequence()))) {
      return drop(Incident.Kind.REPLAYED, offset, "it or a later one of " + peer + " came before");
    }
    long now = common.clock().millis();
    if (peer.hasExpired(now)) {
      return drop(
          Incident.Kind.EXPIRED, offset, "the address of " + peer + " has expired. Get a new one");
    } else if (now >= contents.fixed()) {
      return drop(
          Incident.Kind.EXPIRED,
          offset,
          "it is older than the lifetime that " + peer + " gave it. Check both clocks");
    }
    return new Opened(peer, contents);
  }

  private boolean advance(Peer peer, Position.Mark mark) {
    Position.Mark last = marks.get(peer.id);
    if (last != null && !mark.isAfter(last)) {
      return false;
    }
    long due = last != null && last.epoch() == mark.epoch() ? last.sequence() + 1 : 0;
    if (mark.sequence() > due) {
      common
          .incidents()
          .report(
              Incident.Kind.MISSING,
              (mark.sequence() - due)
                  + " records of "
                  + peer
                  + " never came. Kafka has lost, altered or withheld them, or its retention ran out.");
    }
    marks.put(peer.id, mark);
    return true;
  }

  @Nullable Opened drop(Incident.Kind kind, long offset, String why) {
    common
        .incidents()
        .report(kind, "The record at offset " + offset + " was dropped: " + why + ".");
    return null;
  }
}
