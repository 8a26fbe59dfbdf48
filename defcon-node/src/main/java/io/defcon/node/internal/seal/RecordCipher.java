package io.defcon.node.internal.seal;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-GCM over a record: its header is authenticated, and its sequence number is the nonce. */
final class RecordCipher {
  private static final int NONCE_BYTES = 12;

  private final Cipher cipher;

  RecordCipher() {
    try {
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw NodeKeyPairs.unavailable(e);
    }
  }

  /** Fills a record that has its header, and room for just the rest. */
  void encrypt(SecretKeySpec key, ByteBuffer contents, byte[] record)
      throws GeneralSecurityException {
    begin(Cipher.ENCRYPT_MODE, key, record);
    int start = contents.arrayOffset() + contents.position();
    cipher.doFinal(contents.array(), start, contents.remaining(), record, RecordHeader.BYTES);
  }

  byte[] decrypt(SecretKeySpec key, byte[] record) throws GeneralSecurityException {
    begin(Cipher.DECRYPT_MODE, key, record);
    return cipher.doFinal(record, RecordHeader.BYTES, record.length - RecordHeader.BYTES);
  }

  private void begin(int mode, SecretKeySpec key, byte[] record) throws GeneralSecurityException {
    byte[] nonce = new byte[NONCE_BYTES];
    System.arraycopy(
        record, RecordHeader.STREAM_BYTES, nonce, NONCE_BYTES - Long.BYTES, Long.BYTES);
    cipher.init(mode, key, new GCMParameterSpec(RecordHeader.TAG_BYTES * Byte.SIZE, nonce));
    cipher.updateAAD(record, 0, RecordHeader.BYTES);
  }
}
