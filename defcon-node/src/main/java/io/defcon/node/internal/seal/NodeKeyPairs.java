package io.defcon.node.internal.seal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.HybridDecrypt;
import com.google.crypto.tink.HybridEncrypt;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.Key;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.hybrid.HpkeParameters;
import com.google.crypto.tink.hybrid.HpkePrivateKey;
import com.google.crypto.tink.hybrid.HpkePublicKey;
import com.google.crypto.tink.hybrid.HybridConfig;
import com.google.crypto.tink.subtle.Ed25519Sign;
import com.google.crypto.tink.subtle.Ed25519Verify;
import com.google.crypto.tink.subtle.X25519;
import com.google.crypto.tink.util.Bytes;
import com.google.crypto.tink.util.SecretBytes;
import io.defcon.formats.bytes.ByteWriter;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;

/** A node's two key pairs: Ed25519 to sign, and X25519 to receive by HPKE. Thread-safe. */
@AccessesPartialKey
public final class NodeKeyPairs {
  /** Of each public key, each private key and each stream's key. */
  public static final int KEY_BYTES = 32;

  /** Of a signature. */
  public static final int SIGNATURE_BYTES = 64;

  /** Of a stream's key as {@link #wrap} gives it. */
  static final int WRAPPED_BYTES = 2 * KEY_BYTES + 16;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Comes first in all that is signed, so that no signature serves for another purpose. */
  public enum Purpose {
    ADDRESS,
    DELEGATION,
    STREAM;

    private byte[] before(byte[] message) {
      return new ByteWriter()
          .raw(("DEFCON 1 " + name() + "\0").getBytes(US_ASCII))
          .raw(message)
          .toArray();
    }
  }

  private final byte[] signingKey;
  private final byte[] receivingKey;
  private final Ed25519Sign signer;
  private final HybridDecrypt unwrapper;

  /** Takes the two private keys, one after the other. */
  public NodeKeyPairs(byte[] secret) {
    if (secret.length != 2 * KEY_BYTES) {
      throw new IllegalArgumentException("a key has 64 bytes, and not " + secret.length);
    }
    byte[] seed = Arrays.copyOf(secret, KEY_BYTES);
    byte[] scalar = Arrays.copyOfRange(secret, KEY_BYTES, secret.length);
    try {
      signingKey = Ed25519Sign.KeyPair.newKeyPairFromSeed(seed).getPublicKey();
      signer = new Ed25519Sign(seed);
      receivingKey = X25519.publicFromPrivate(scalar);
      unwrapper =
          primitive(
              HpkePrivateKey.create(
                  hpke(receivingKey), SecretBytes.copyFrom(scalar, InsecureSecretKeyAccess.get())),
              HybridDecrypt.class);
    } catch (GeneralSecurityException e) {
      throw unavailable(e);
    }
  }

  /** From the system's strong generator. */
  public static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** Likewise. */
  public static long randomLong() {
    return RANDOM.nextLong();
  }

  /** The public key that signatures are checked with. */
  public byte[] signingKey() {
    return signingKey.clone();
  }

  /** The public key that streams' keys are wrapped for. */
  public byte[] receivingKey() {
    return receivingKey.clone();
  }

  /** A signature. */
  public byte[] sign(Purpose purpose, byte[] message) {
    try {
      return signer.sign(purpose.before(message));
    } catch (GeneralSecurityException e) {
      throw unavailable(e);
    }
  }

  /** Whether that key's owner signed the message for this purpose. */
  public static boolean verify(byte[] key, Purpose purpose, byte[] message, byte[] signature) {
    try {
      new Ed25519Verify(key).verify(signature, purpose.before(message));
      return true;
    } catch (GeneralSecurityException | IllegalStateException e) {
      return false;
    }
  }

  /** Whether anything can be encrypted for this receiving key. Points of low order fail. */
  public static boolean canWrapFor(byte[] receivingKey) {
    try {
      return wrap(receivingKey, new byte[KEY_BYTES], new byte[0]).length == WRAPPED_BYTES;
    } catch (GeneralSecurityException | IllegalStateException e) {
      return false;
    }
  }

  static byte[] wrap(byte[] receivingKey, byte[] secret, byte[] context)
      throws GeneralSecurityException {
    return primitive(hpke(receivingKey), HybridEncrypt.class).encrypt(secret, context);
  }

  byte[] unwrap(byte[] wrapped, byte[] context) throws GeneralSecurityException {
    return unwrapper.decrypt(wrapped, context);
  }

  static IllegalStateException unavailable(GeneralSecurityException cause) {
    return new IllegalStateException(
        "Ed25519, X25519 or AES-GCM failed. Check the JVM's security providers.", cause);
  }

  private static HpkePublicKey hpke(byte[] receivingKey) throws GeneralSecurityException {
    HpkeParameters suite =
        HpkeParameters.builder()
            .setKemId(HpkeParameters.KemId.DHKEM_X25519_HKDF_SHA256)
            .setKdfId(HpkeParameters.KdfId.HKDF_SHA256)
            .setAeadId(HpkeParameters.AeadId.AES_256_GCM)
            .setVariant(HpkeParameters.Variant.NO_PREFIX)
            .build();
    return HpkePublicKey.create(suite, Bytes.copyFrom(receivingKey), null);
  }

  private static <P> P primitive(Key key, Class<P> type) throws GeneralSecurityException {
    HybridConfig.register();
    return KeysetHandle.newBuilder()
        .addEntry(KeysetHandle.importKey(key).withRandomId().makePrimary())
        .build()
        .getPrimitive(RegistryConfiguration.get(), type);
  }
}
