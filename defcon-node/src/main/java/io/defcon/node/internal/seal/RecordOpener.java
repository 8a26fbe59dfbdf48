package io.defcon.node.internal.seal;

import io.defcon.formats.bytes.ByteWriter;
import java.security.GeneralSecurityException;
import java.security.SignatureException;
import java.util.Arrays;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Opens what one other node's {@link RecordSealer} made. It does not notice replays. For one
 * thread.
 */
public final class RecordOpener {
  private final NodeKeyPairs own;
  private final byte[] sender;
  private final RecordCipher cipher = new RecordCipher();

  // The last key that was signed and unwrapped.
  private byte[] stream = {};
  private @Nullable SecretKeySpec key;

  /** Takes the sender's signing key. */
  public RecordOpener(NodeKeyPairs own, byte[] sender) {
    this.own = own;
    this.sender = sender.clone();
  }

  /** The contents, if that sender sealed this very record for this node. */
  public byte[] open(byte[] record, RecordHeader header) throws GeneralSecurityException {
    SecretKeySpec current = key;
    if (current == null
        || !Arrays.equals(record, 0, RecordHeader.STREAM_BYTES, stream, 0, stream.length)) {
      current = unwrap(header);
      key = current;
      stream = Arrays.copyOf(record, RecordHeader.STREAM_BYTES);
    }
    return cipher.decrypt(current, record);
  }

  /** The two nodes are those that this expects, whatever the header says. */
  private SecretKeySpec unwrap(RecordHeader header) throws GeneralSecurityException {
    ByteWriter start = RecordHeader.context(sender, own.signingKey(), header.epoch());
    byte[] context = start.toArray();
    byte[] signed = start.raw(header.wrapped()).toArray();
    if (!NodeKeyPairs.verify(sender, NodeKeyPairs.Purpose.STREAM, signed, header.signature())) {
      throw new SignatureException("The stream's key is not the sender's.");
    }
    return new SecretKeySpec(own.unwrap(header.wrapped(), context), "AES");
  }
}
