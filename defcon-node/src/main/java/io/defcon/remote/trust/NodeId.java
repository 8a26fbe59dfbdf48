package io.defcon.remote.trust;

import io.defcon.node.internal.seal.NodeKeyPairs;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A node's name, which is its public Ed25519 key. Equal by value. */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class NodeId {
  private final byte[] key;
  private final int hash;

  private NodeId(byte[] key) {
    this.key = key;
    this.hash = Arrays.hashCode(key);
  }

  /** The node with this key, of 32 bytes. */
  public static NodeId of(byte[] key) {
    if (key.length != NodeKeyPairs.KEY_BYTES) {
      throw new IllegalArgumentException("A node's key has 32 bytes, and not " + key.length + ".");
    }
    return new NodeId(key.clone());
  }

  /** The key. */
  public byte[] toBytes() {
    return key.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NodeId node && Arrays.equals(key, node.key);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The key in hexadecimal. */
  @Override
  public String toString() {
    return HexFormat.of().formatHex(key);
  }
}
