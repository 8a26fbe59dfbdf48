package io.defcon.internal.entropy;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** AES as a keyed permutation of 128-bit blocks. Not thread-safe. */
final class Aes {
  static final int BLOCK_BYTES = 16;

  private final Cipher cipher;

  @SuppressWarnings("InsecureCryptoUsage") // Each block is a distinct counter, never a message.
  Aes(byte[] key) {
    try {
      cipher = Cipher.getInstance("AES/ECB/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK offers no AES. Use a standard one.", e);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Both come from allocate.
  void encrypt(ByteBuffer plain, ByteBuffer encrypted) {
    try {
      cipher.update(plain.array(), 0, plain.capacity(), encrypted.array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
