package io.defcon.gateway.tls;

import io.defcon.formats.files.BadFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A private key with its certificate, and any that lead from there to an authority. Immutable. */
public final class Certified {
  private final PrivateKey key;
  private final List<X509Certificate> chain;

  private Certified(PrivateKey key, List<X509Certificate> chain) {
    this.key = key;
    this.chain = chain;
  }

  /**
   * Takes a key and its chain, whose first certificate is the key's own.
   *
   * @throws IllegalArgumentException if it is another key's
   */
  public static Certified of(PrivateKey key, List<X509Certificate> chain) {
    if (chain.isEmpty() || !belongsTo(key, chain.get(0).getPublicKey())) {
      throw new IllegalArgumentException(
          "the key does not belong to the first certificate; give the pair that was made together, with its own certificate before any CA's");
    }
    return new Certified(key, List.copyOf(chain));
  }

  /**
   * Reads PEM files, which may be one and the same. The key is PKCS #8, PKCS #1 or SEC 1, without a
   * password.
   *
   * @throws java.nio.file.FileSystemException with the file and the reason, also if all users can
   *     read the key
   */
  public static Certified read(Path certificates, Path key) throws IOException {
    List<X509Certificate> chain = Pem.certificates(certificates);
    try {
      return of(Pem.key(key), chain);
    } catch (IllegalArgumentException e) {
      throw new BadFileException(key, String.valueOf(e.getMessage()));
    }
  }

  /** Reads the certificates of a PEM file, such as those of authorities. There is at least one. */
  public static List<X509Certificate> readCertificates(Path file) throws IOException {
    return Pem.certificates(file);
  }

  /** Writes two new PEM files, the key's for its owner alone. It replaces neither. */
  public void write(Path certificates, Path keyFile) throws IOException {
    Pem.write(keyFile, key);
    try {
      Pem.write(certificates, chain);
    } catch (IOException e) {
      Files.delete(keyFile);
      throw e;
    }
  }

  /** The secret. */
  public PrivateKey key() {
    return key;
  }

  /** The key's own certificate comes first. */
  public List<X509Certificate> chain() {
    return chain;
  }

  /** A context that shows this certificate, and believes only those authorities. */
  public SSLContext context(List<X509Certificate> authorities) {
    try {
      char[] noPassword = {};
      KeyStore own = emptyStore();
      own.setKeyEntry("own", key, noPassword, chain.toArray(new X509Certificate[0]));
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(own, noPassword);
      KeyStore anchors = emptyStore();
      for (X509Certificate authority : authorities) {
        anchors.setCertificateEntry("authority-" + anchors.size(), authority);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(anchors);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException(
          "TLS cannot use the certificates ("
              + e.getMessage()
              + "); list each before the one that signed it",
          e);
    }
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static boolean belongsTo(PrivateKey key, PublicKey other) {
    try {
      Signature signature = Signature.getInstance(signatureFor(key));
      signature.initSign(key);
      signature.update((byte) 0); // JDK 17 verifies no EdDSA signature of nothing.
      byte[] signed = signature.sign();
      signature.initVerify(other);
      signature.update((byte) 0);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  static String signatureFor(PrivateKey key) {
    return switch (key.getAlgorithm()) {
      case "EC", "ECDSA" -> "SHA256withECDSA";
      case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
      case "EdDSA", "Ed25519", "Ed448" -> "EdDSA";
      default ->
          throw new IllegalArgumentException(
              "the key is for " + key.getAlgorithm() + "; use an EC, RSA or EdDSA key");
    };
  }

  @Override
  public String toString() {
    return "Certified[" + chain.get(0).getSubjectX500Principal() + "]";
  }
}
