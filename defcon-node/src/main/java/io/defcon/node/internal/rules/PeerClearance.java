package io.defcon.node.internal.rules;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.trust.Peer;

/** Whether one peer is trusted with all of a label's secrecy. For one thread. */
public final class PeerClearance {
  private final NodeContext node;
  private final Peer peer;

  // The last secret label that passed. Only time takes trust away.
  private Label passed = Label.PUBLIC;
  private long passedUntil;

  public PeerClearance(NodeContext node, Peer peer) {
    this.node = node;
    this.peer = peer;
  }

  @SuppressWarnings("ReferenceEquality")
  public // Only a short cut.
  boolean covers(Label label, long now) {
    if (label.secrecy().isEmpty() || (label == passed && now < passedUntil)) {
      return true;
    }
    long until = Long.MAX_VALUE;
    for (Tag tag : label.secrecy()) {
      until = Math.min(until, node.trust().until(peer.id, node.tags().nameOf(tag), now));
      if (until <= now) {
        return false;
      }
    }
    passed = label;
    passedUntil = until;
    return true;
  }
}
