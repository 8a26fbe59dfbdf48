package io.defcon.node.internal.exporting;

import io.defcon.GateException;
import io.defcon.Tag;
import io.defcon.host.Gate;
import io.defcon.host.UnitInfo;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Gives trust while the node runs, for the host and, as a gate, for units. Thread-safe. */
public final class TrustIssuer implements Gate {
  private static final Duration LONGEST = ChronoUnit.CENTURIES.getDuration();

  private final NodeContext node;
  private final NodeKey key;
  private final Exporter exporter;

  public TrustIssuer(NodeContext node, NodeKey key, Exporter exporter) {
    this.node = node;
    this.key = key;
    this.exporter = exporter;
  }

  /** Takes one from the host. If this node issued it to a peer, that peer is sent it. */
  public void add(Delegation delegation) {
    node.trust().add(delegation, TrustStore.HOST);
    for (Peer peer : node.peers()) {
      if (!delegation.issuer().equals(node.self()) || !delegation.subject().equals(peer.id)) {
        continue;
      }
      if (peer.hasExpired(node.clock().millis())) {
        node.incidents()
            .report(
                Incident.Kind.EXPIRED,
                "The address of "
                    + peer
                    + " has expired. It gets its delegations once you have a new one.");
      } else {
        exporter.post(peer, sender -> announce(sender, delegation));
      }
    }
  }

  /** Sends a peer all that this node has issued to it, since its last address may have failed. */
  public void announceAgain(Peer peer) {
    node.trust()
        .between(node.self(), peer.id)
        .forEach(delegation -> exporter.post(peer, sender -> announce(sender, delegation)));
  }

  /** Throws {@link IllegalArgumentException} if this node has no trust to pass on. */
  public Delegation issue(Peer to, Tag tag, Duration validity) {
    Instant now = node.clock().instant();
    if (validity.isNegative() || validity.isZero()) {
      throw new IllegalArgumentException("Trust must last for some time, not " + validity + ".");
    }
    // Up to a whole second, which is all that a certificate holds.
    Instant expiry =
        now.plus(validity.compareTo(LONGEST) > 0 ? LONGEST : validity).plusNanos(999_999_999);
    TagName name = node.tags().nameOf(tag);
    if (name.creator().equals(node.self())) {
      return key.delegate(name, to.id, expiry);
    }
    Delegation parent = node.trust().proof(node.self(), name, now.toEpochMilli());
    if (parent == null) {
      throw new IllegalArgumentException(
          "This node is not trusted with " + name + ". Get a delegation first.");
    }
    return key.delegate(parent, name, to.id, expiry);
  }

  /**
   * The runtime has checked the caller's labels and privileges. The reply depends on the request
   * and the host's list of peers alone, and whatever goes wrong later is told to the host.
   */
  @Override
  public Object serve(UnitInfo caller, Object request) {
    if (!(request instanceof Map<?, ?> map
        && map.size() == 3
        && map.get("tag") instanceof Tag tag
        && map.get("node") instanceof String peerName
        && map.get("for") instanceof Duration validity
        && validity.compareTo(Duration.ZERO) > 0)) {
      throw new GateException(
          "Send a map of 'tag' to a Tag, 'node' to a peer's name, and 'for' to a Duration above 0.");
    }
    if (node.peers().stream().noneMatch(peer -> peer.name.equals(peerName))) {
      throw new GateException("There is no peer of that name. Ask the host for its names.");
    }
    Peer peer = node.peer(peerName);
    String deployment = caller.deployment();
    if (node.peers().stream().anyMatch(one -> deployment.startsWith(one.name + ":"))) {
      // It could give its own node trust that outlasts what let it in.
      throw new GateException("A unit that a peer invoked gives no trust. Delegate on that peer.");
    }
    exporter.offer(() -> issueFor(deployment, peer, tag, validity));
    return true;
  }

  /** On the exporter's thread, so that it holds for the events that follow the call. */
  private void issueFor(String deployment, Peer peer, Tag tag, Duration validity) {
    String refusal;
    try {
      Delegation delegation = issue(peer, tag, validity);
      if (node.trust().add(delegation, "unit " + deployment)) {
        announce(exporter.sender(peer), delegation);
        return;
      }
      refusal = "It has " + TrustStore.MAX_PER_SOURCE + " delegations. Delegate a class of tags.";
    } catch (IllegalArgumentException e) {
      refusal = e.getMessage();
    }
    node.incidents()
        .report(
            Incident.Kind.REFUSED, "'" + deployment + "' cannot trust " + peer + ": " + refusal);
  }

  private void announce(PeerSender sender, Delegation delegation) {
    if (TrustStore.holds(delegation, node.clock().millis()) && sender.isReachable()) {
      sender.add(batch -> batch.trust(delegation));
    }
  }
}
