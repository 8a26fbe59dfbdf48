package io.defcon.internal.entropy;

import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES as a source of ids. Not thread-safe. */
final class Aes {
  static final int BLOCK_BYTES = 16;

  private final Cipher cipher;

  @SuppressWarnings("InsecureCryptoUsage") // Each block is a distinct counter, never a message.
  private Aes(String mode, byte[] key, @Nullable AlgorithmParameterSpec start) {
    try {
      cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), start);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK offers no AES. Use a standard one.", e);
    }
  }

  /** A keyed permutation of 128-bit blocks. */
  static Aes permutation(byte[] key) {
    return new Aes("ECB", key, null);
  }

  /** One that adds an encrypted counter to each block, which the JVM does many at a time. */
  static Aes counting(byte[] key) {
    return new Aes("CTR", key, new IvParameterSpec(new byte[BLOCK_BYTES]));
  }

  void encrypt(byte[] plain, byte[] encrypted) {
    try {
      cipher.update(plain, 0, plain.length, encrypted);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
