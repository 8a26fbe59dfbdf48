package io.defcon.remote.trust;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.node.internal.seal.NodeKeyPairs;
import java.time.Instant;
import java.util.Arrays;

/** A node's signed word on which topic it reads, and which key to encrypt for. It is public. */
public final class Address implements Credential {
  private final byte[] bytes;
  private final NodeId node;
  private final byte[] receivingKey;
  private final String topic;
  private final Instant expiry;

  private Address(byte[] bytes) {
    this.bytes = bytes;
    ByteReader in = new ByteReader(bytes);
    node = NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES));
    receivingKey = in.raw(NodeKeyPairs.KEY_BYTES);
    topic = in.text();
    expiry = ExpiryField.read(in);
    byte[] signed = Arrays.copyOf(bytes, in.position());
    if (!NodeKeyPairs.verify(
        node.toBytes(),
        NodeKeyPairs.Purpose.ADDRESS,
        signed,
        in.raw(NodeKeyPairs.SIGNATURE_BYTES))) {
      throw new IllegalArgumentException("the address is not signed by its node");
    }
    in.end();
    if (!topic.matches("(?!\\.\\.?$|__)[\\w.-]{1,249}")) {
      throw new IllegalArgumentException(
          "a topic's name is 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-', and does not begin with '__'");
    } else if (!NodeKeyPairs.canWrapFor(receivingKey)) {
      throw new IllegalArgumentException("the address has a key that nothing can be encrypted for");
    }
  }

  /**
   * The address that gave these bytes.
   *
   * @throws IllegalArgumentException if they are malformed or forged
   */
  public static Address of(byte[] bytes) {
    return new Address(bytes.clone());
  }

  static Address issue(NodeKeyPairs keys, String topic, Instant expiry) {
    ByteWriter out = new ByteWriter().raw(keys.signingKey()).raw(keys.receivingKey()).text(topic);
    ExpiryField.write(out, expiry);
    return new Address(out.raw(keys.sign(NodeKeyPairs.Purpose.ADDRESS, out.toArray())).toArray());
  }

  /** Whose it is. */
  public NodeId node() {
    return node;
  }

  /** The node's public X25519 key. */
  public byte[] receivingKey() {
    return receivingKey.clone();
  }

  /** The Kafka topic. */
  public String topic() {
    return topic;
  }

  /** From then on, those who have only this address neither send to the node nor hear it. */
  public Instant expiry() {
    return expiry;
  }

  @Override
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return node + " reads the topic " + topic + " until " + expiry;
  }
}
