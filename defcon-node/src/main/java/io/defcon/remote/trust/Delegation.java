package io.defcon.remote.trust;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.node.internal.seal.NodeKeyPairs;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A certificate that one node is trusted with a tag or class, until some time. It holds its whole
 * chain from the tag's creator. It cannot be revoked, so keep it short. Equal by value.
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class Delegation implements Credential {
  private static final int MAX_LINKS = 8;
  private static final List<TagName.Kind> KINDS = List.of(TagName.Kind.values());

  /** The parent's bytes and then this link, whose signature covers all that comes before it. */
  private final byte[] bytes;

  private final @Nullable Delegation parent;
  private final int links;
  private final TagName tag;
  private final NodeId subject;
  private final Instant expiry;

  private Delegation(@Nullable Delegation parent, byte[] chain, ByteReader in) {
    this.parent = parent;
    links = parent == null ? 1 : parent.links + 1;
    tag =
        new TagName(
            NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES)),
            in.among(KINDS),
            in.text(),
            new UUID(in.fixed(), in.fixed()));
    subject = NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES));
    expiry = ExpiryField.read(in);
    byte[] signed = Arrays.copyOf(chain, in.position());
    byte[] signature = in.raw(NodeKeyPairs.SIGNATURE_BYTES);
    bytes = Arrays.copyOf(chain, in.position());
    if (links > MAX_LINKS) {
      throw new IllegalArgumentException("a chain of delegations has at most 8 links");
    } else if (parent != null && !parent.tag.covers(tag)) {
      throw new IllegalArgumentException("the delegation is for a tag that its parent is not for");
    } else if (parent != null && expiry.isAfter(parent.expiry)) {
      throw new IllegalArgumentException("the delegation would outlast its parent");
    } else if (!NodeKeyPairs.verify(
        issuer().toBytes(), NodeKeyPairs.Purpose.DELEGATION, signed, signature)) {
      throw new IllegalArgumentException(
          "the delegation is not signed by "
              + (parent == null ? "the tag's creator" : "the node that its parent trusts"));
    }
  }

  /**
   * The delegation that gave these bytes.
   *
   * @throws IllegalArgumentException if any link is malformed, forged, or goes beyond its parent
   */
  public static Delegation of(byte[] bytes) {
    byte[] chain = bytes.clone();
    ByteReader in = new ByteReader(chain);
    Delegation last = new Delegation(null, chain, in);
    while (in.hasMore()) {
      last = new Delegation(last, chain, in);
    }
    return last;
  }

  static Delegation issue(
      NodeKeyPairs keys, @Nullable Delegation parent, TagName tag, NodeId to, Instant expiry) {
    ByteWriter out = new ByteWriter().raw(parent == null ? new byte[0] : parent.bytes);
    out.raw(tag.creator().toBytes()).count(KINDS.indexOf(tag.kind())).text(tag.name());
    out.fixed(tag.serial().getMostSignificantBits()).fixed(tag.serial().getLeastSignificantBits());
    ExpiryField.write(out.raw(to.toBytes()), expiry);
    return of(out.raw(keys.sign(NodeKeyPairs.Purpose.DELEGATION, out.toArray())).toArray());
  }

  /** The tag or class. */
  public TagName tag() {
    return tag;
  }

  /** Who gave the trust. */
  public NodeId issuer() {
    return parent == null ? tag.creator() : parent.subject;
  }

  /** Who is trusted. */
  public NodeId subject() {
    return subject;
  }

  /** The first moment at which it no longer holds. */
  public Instant expiry() {
    return expiry;
  }

  /** What trusts the issuer, unless that is the tag's creator. */
  public Optional<Delegation> parent() {
    return Optional.ofNullable(parent);
  }

  @Override
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Delegation that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return subject + " is trusted with " + tag + " until " + expiry;
  }
}
