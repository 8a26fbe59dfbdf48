package io.defcon.remote.trust;

import io.defcon.node.internal.seal.NodeKeyPairs;
import java.time.Instant;

/**
 * A node's secret. Whoever has it is that node, can read all that was ever sent to it, and can pose
 * to it as any peer that has sent it a record.
 */
public final class NodeKey implements Credential {
  private final byte[] secret;
  private final NodeKeyPairs keys;
  private final NodeId id;

  private NodeKey(byte[] secret) {
    this.secret = secret;
    this.keys = new NodeKeyPairs(secret);
    this.id = NodeId.of(keys.signingKey());
  }

  /** A new node. */
  public static NodeKey generate() {
    return new NodeKey(NodeKeyPairs.random(2 * NodeKeyPairs.KEY_BYTES));
  }

  /** The key that gave these bytes. */
  public static NodeKey of(byte[] secret) {
    return new NodeKey(secret.clone());
  }

  /** The public key. */
  public NodeId id() {
    return id;
  }

  /**
   * Signs that this node reads a topic, which no other may read.
   *
   * @throws IllegalArgumentException if Kafka would not take the topic's name
   */
  public Address address(String topic, Instant expiry) {
    return Address.issue(keys, topic, expiry);
  }

  /**
   * Trusts another node with a tag or class of this node's: to read it, to endorse with it, to
   * grant privileges over it, and to pass the trust on.
   *
   * @throws IllegalArgumentException if another node created it
   */
  public Delegation delegate(TagName tag, NodeId to, Instant expiry) {
    return Delegation.issue(keys, null, tag, to, expiry);
  }

  /**
   * Passes on trust that this node was given. The result expires with its parent at the latest.
   *
   * @throws IllegalArgumentException if the parent is not for this node, does not cover the tag, or
   *     has 8 links already
   */
  public Delegation delegate(Delegation parent, TagName tag, NodeId to, Instant expiry) {
    return Delegation.issue(
        keys, parent, tag, to, expiry.isAfter(parent.expiry()) ? parent.expiry() : expiry);
  }

  @Override
  public byte[] toBytes() {
    return secret.clone();
  }

  @Override
  public String toString() {
    return "NodeKey[" + id + "]";
  }
}
