package io.defcon.node.internal.seal;

import static java.util.Objects.requireNonNull;

import io.defcon.formats.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts one node's records for one other, under a random key that it wraps for the recipient and
 * signs. Each record carries that, so any one can be opened alone. For one thread.
 */
public final class RecordSealer {
  /** Keeps what one key encrypts far below the bounds of GCM. */
  private static final int RECORDS_PER_KEY = 1 << 16;

  private final NodeKeyPairs own;
  private final byte[] recipient;
  private final long epoch;
  private final RecordCipher cipher = new RecordCipher();
  private byte[] wrappedFor = {};
  private byte[] stream = {};
  private @Nullable SecretKeySpec key;
  private long sequence;

  /** Takes the recipient's signing key, which is its name. */
  public RecordSealer(NodeKeyPairs own, byte[] recipient, long epoch) {
    this.own = own;
    this.recipient = recipient.clone();
    this.epoch = epoch;
  }

  /** The next record. */
  public byte[] seal(ByteBuffer contents, byte[] receivingKey) {
    try {
      if (sequence % RECORDS_PER_KEY == 0 || !Arrays.equals(receivingKey, wrappedFor)) {
        changeKey(receivingKey);
      }
      ByteBuffer record = ByteBuffer.allocate(RecordHeader.OVERHEAD + contents.remaining());
      record.put(stream).putLong(sequence++);
      cipher.encrypt(requireNonNull(key), contents, record.array());
      return record.array();
    } catch (GeneralSecurityException e) {
      throw NodeKeyPairs.unavailable(e);
    }
  }

  private void changeKey(byte[] receivingKey) throws GeneralSecurityException {
    byte[] secret = NodeKeyPairs.random(NodeKeyPairs.KEY_BYTES);
    ByteWriter start = RecordHeader.context(own.signingKey(), recipient, epoch);
    start.raw(NodeKeyPairs.wrap(receivingKey, secret, start.toArray()));
    stream = start.raw(own.sign(NodeKeyPairs.Purpose.STREAM, start.toArray())).toArray();
    key = new SecretKeySpec(secret, "AES");
    wrappedFor = receivingKey.clone();
  }
}
