package io.defcon.node.internal.importing;

import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.record.RecordPieces;
import io.defcon.node.internal.seal.RecordHeader;
import io.defcon.node.internal.seal.RecordOpener;
import io.defcon.node.internal.state.RecordId;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.NodeId;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens a record only if the node that it names sealed it for this one. For one thread. */
public final class RecordAuthenticator {
  /** A record that is as its sender sealed it. Nothing else is known of it yet. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Opened(NodeId sender, RecordId id, byte[] contents) {}

  /** A record is of no use, and never will be. */
  static final class RejectedException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;
    final Incident.Kind kind;

    RejectedException(Incident.Kind kind, String why) {
      super(why);
      this.kind = kind;
    }
  }

  private final NodeContext node;
  private final Map<NodeId, Peer> peers = new HashMap<>();
  private final Map<NodeId, RecordOpener> openers = new HashMap<>();

  /** Besides the peers, only the last stranger keeps its opener. */
  private @Nullable NodeId stranger;

  RecordAuthenticator(NodeContext node) {
    this.node = node;
    node.peers().forEach(peer -> peers.put(peer.id, peer));
  }

  @Nullable Peer peer(NodeId sender) {
    return peers.get(sender);
  }

  /** Why nothing of a sender's is to be delivered now, if that is so. */
  @Nullable SetAsideCause barTo(NodeId sender) {
    Peer peer = peers.get(sender);
    if (peer == null) {
      return SetAsideCause.STRANGER;
    }
    return peer.hasExpired(node.clock().millis()) ? SetAsideCause.EXPIRED_ADDRESS : null;
  }

  /** As the host knows it. */
  String describe(NodeId sender) {
    return String.valueOf(peers.containsKey(sender) ? peers.get(sender) : sender);
  }

  /** Of one whole record, or of all the pieces in order. */
  byte[] contentsOf(List<byte[]> records) {
    return RecordPieces.join(records, record -> open(record).contents());
  }

  /**
   * Throws {@link IllegalArgumentException} if the record is malformed, forged or another node's.
   */
  Opened open(byte[] record) {
    RecordHeader header = RecordHeader.of(record);
    if (!NodeId.of(header.recipient()).equals(node.self())) {
      throw new RejectedException(
          Incident.Kind.MISADDRESSED, "it is for another node. Give each its topic");
    }
    NodeId sender = NodeId.of(header.sender());
    if (!openers.containsKey(sender) && !peers.containsKey(sender)) {
      openers.remove(stranger);
      stranger = sender;
    }
    RecordOpener opener =
        openers.computeIfAbsent(sender, any -> new RecordOpener(node.keys(), sender.toBytes()));
    try {
      RecordId id = new RecordId(header.epoch(), header.sequence());
      return new Opened(sender, id, opener.open(record, header));
    } catch (GeneralSecurityException e) {
      throw new RejectedException(
          Incident.Kind.ALTERED, describe(sender) + " did not seal it like that");
    }
  }
}
