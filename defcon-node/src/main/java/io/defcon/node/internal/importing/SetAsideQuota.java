package io.defcon.node.internal.importing;

import io.defcon.node.internal.state.RecordId;
import io.defcon.node.internal.state.SetAsideFiles;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.trust.NodeId;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whose records are set aside, and who has room for more. Each peer has a share of its own, and
 * nothing that is kept ever makes way, so what anyone can write to a topic costs a peer nothing.
 * For the importer's thread.
 */
final class SetAsideQuota {
  /** The name of the records of a later protocol, whose senders cannot be told. */
  static final String NEWER = "newer";

  private static final String PIECES = "-pieces";
  private static final int MAX_STRANGERS = 64;
  private static final int MAX_NEWER = 65_536;

  final SetAsideFiles files;
  private final Set<String> peers;
  private final long shareBytes;

  /** Gives that many bytes to each peer, to all strangers together, and to later protocols. */
  SetAsideQuota(SetAsideFiles files, List<Peer> peers, long shareBytes) {
    this.files = files;
    this.peers = peers.stream().map(peer -> nameOf(peer.id)).collect(Collectors.toSet());
    this.shareBytes = shareBytes;
  }

  static String nameOf(NodeId sender) {
    return sender.toString();
  }

  /** The name of the pieces that have come so far of a sender's large event. */
  static String piecesOf(NodeId sender) {
    return sender + PIECES;
  }

  /** Those who have something set aside. */
  List<NodeId> senders() {
    return files.index().extents().keySet().stream()
        .filter(name -> !name.equals(NEWER) && !name.endsWith(PIECES))
        .map(name -> NodeId.of(HexFormat.of().parseHex(name)))
        .toList();
  }

  /** The last of a sender's records to have been put here. */
  RecordId last(NodeId sender) {
    return files.index().extents().isEmpty()
        ? RecordId.NONE
        : last(nameOf(sender)).orLater(last(piecesOf(sender)));
  }

  private RecordId last(String name) {
    SetAsideFiles.Extent extent = files.extent(name);
    return extent == null ? RecordId.NONE : extent.last();
  }

  /** Without pieces, whose event is still on its way. */
  long count() {
    long count = 0;
    for (Map.Entry<String, SetAsideFiles.Extent> one : files.index().extents().entrySet()) {
      count += one.getKey().endsWith(PIECES) ? 0 : one.getValue().entries();
    }
    return count;
  }

  boolean hasRoom(NodeId sender) {
    String name = nameOf(sender);
    if (peers.contains(name)) {
      SetAsideFiles.Extent own = files.extent(name);
      return own == null || own.bytes() < shareBytes;
    }
    Set<String> strangers = new HashSet<>(Set.of(name));
    long bytes = 0;
    for (Map.Entry<String, SetAsideFiles.Extent> one : files.index().extents().entrySet()) {
      String owner = one.getKey().replace(PIECES, "");
      if (!peers.contains(owner) && !owner.equals(NEWER)) {
        strangers.add(owner);
        bytes += one.getValue().bytes();
      }
    }
    return bytes < shareBytes && strangers.size() <= MAX_STRANGERS;
  }

  boolean hasRoomForNewer() {
    SetAsideFiles.Extent all = files.extent(NEWER);
    return all == null || (all.bytes() < shareBytes && all.entries() < MAX_NEWER);
  }
}
