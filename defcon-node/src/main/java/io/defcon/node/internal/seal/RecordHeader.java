package io.defcon.node.internal.seal;

import static io.defcon.node.internal.seal.NodeKeyPairs.KEY_BYTES;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import java.util.Arrays;

/**
 * What a record has in the clear. None of it is to be believed until {@link RecordOpener} has
 * opened the record.
 *
 * @param epoch grows with each start of the sender
 * @param sequence counts the sender's records to this recipient in that epoch, and is the nonce
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RecordHeader(
    byte[] sender, byte[] recipient, long epoch, byte[] wrapped, byte[] signature, long sequence) {
  private static final byte[] MAGIC = {'D', 'F', 'C', 'N'};
  private static final int VERSION = 1;
  static final int TAG_BYTES = 16;

  /** The bytes that all the records under one key begin with. */
  static final int STREAM_BYTES =
      MAGIC.length
          + 1
          + 2 * KEY_BYTES
          + Long.BYTES
          + NodeKeyPairs.WRAPPED_BYTES
          + NodeKeyPairs.SIGNATURE_BYTES;

  static final int BYTES = STREAM_BYTES + Long.BYTES;

  /** How much longer a record is than its contents. */
  public static final int OVERHEAD = BYTES + TAG_BYTES;

  /** Whether a record claims to be of a later version, of which nothing more can be read. */
  public static boolean isNewer(byte[] record) {
    return record.length > MAGIC.length
        && Arrays.equals(record, 0, MAGIC.length, MAGIC, 0, MAGIC.length)
        && (record[MAGIC.length] & 0xFF) > VERSION;
  }

  /** Throws {@link IllegalArgumentException} if the record is not of this format. */
  public static RecordHeader of(byte[] record) {
    ByteReader in = new ByteReader(record);
    if (record.length < OVERHEAD || !Arrays.equals(in.raw(MAGIC.length), MAGIC)) {
      throw new IllegalArgumentException("it is not a record of DEFCON's");
    }
    int version = in.octet();
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "it is of version " + version + ", and this release reads " + VERSION);
    }
    return new RecordHeader(
        in.raw(KEY_BYTES),
        in.raw(KEY_BYTES),
        in.fixed(),
        in.raw(NodeKeyPairs.WRAPPED_BYTES),
        in.raw(NodeKeyPairs.SIGNATURE_BYTES),
        in.fixed());
  }

  /** The key is wrapped for this too, so nobody else can sign it as their own. */
  static ByteWriter context(byte[] sender, byte[] recipient, long epoch) {
    return new ByteWriter().raw(MAGIC).count(VERSION).raw(sender).raw(recipient).fixed(epoch);
  }
}
