package io.defcon.node.internal.context;

import io.defcon.internal.transfer.EventTransfer;
import io.defcon.node.internal.history.CrossedEventCache;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.trust.GlobalTagNames;
import io.defcon.node.internal.trust.Peer;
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
public record NodeContext(
    NodeId self,
    NodeKeyPairs keys,
    List<Peer> peers,
    Map<String, Class<?>> shared,
    EventTransfer transfer,
    GlobalTagNames tags,
    TrustStore trust,
    CrossedEventCache crossedEvents,
    Clock clock,
    IncidentReporter incidents) {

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
