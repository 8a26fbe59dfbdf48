package io.defcon.node.internal.context;

import io.defcon.internal.transfer.EventTransfer;
import io.defcon.node.internal.seal.Keys;
import io.defcon.node.internal.history.Crossings;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TagTable;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.trust.NodeId;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * What the threads of one node share.
 *
 * @param shared the host's records and enums that may cross, by binary name
 */
public record Common(
    NodeId self,
    Keys keys,
    List<Peer> peers,
    Map<String, Class<?>> shared,
    EventTransfer border,
    TagTable tags,
    TrustStore trust,
    Crossings crossings,
    Clock clock,
    Incidents incidents) {

  /** Throws {@link IllegalArgumentException} if there is none of that name. */
  public Peer peer(String name) {
    return peers.stream()
        .filter(peer -> peer.name.equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no peer of that name. The host has named " + peers + "."));
  }
}
