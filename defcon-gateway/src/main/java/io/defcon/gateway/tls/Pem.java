package io.defcon.gateway.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.defcon.formats.files.BadFileException;
import io.defcon.formats.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** Reads and writes PEM files. */
final class Pem {
  private static final int MAX_BYTES = 1 << 20;

  private Pem() {}

  static List<X509Certificate> certificates(Path file) throws IOException {
    List<X509Certificate> found = new ArrayList<>();
    for (Object block : blocks(file)) {
      if (block instanceof X509CertificateHolder certificate) {
        try {
          found.add(new JcaX509CertificateConverter().getCertificate(certificate));
        } catch (CertificateException e) {
          throw damaged(file);
        }
      }
    }
    if (found.isEmpty()) {
      throw new BadFileException(
          file, "it holds no certificate; give a PEM file with a BEGIN CERTIFICATE line");
    }
    return found;
  }

  static PrivateKey key(Path file) throws IOException {
    for (Object block : blocks(file)) {
      if (block instanceof PKCS8EncryptedPrivateKeyInfo || block instanceof PEMEncryptedKeyPair) {
        throw new BadFileException(
            file,
            "the key has a password; take it off with 'openssl pkey -in THIS.key -out PLAIN.key'");
      }
      Object bare = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
      if (bare instanceof PrivateKeyInfo key) {
        PrivateFiles.checkPrivate(file);
        try {
          return new JcaPEMKeyConverter().getPrivateKey(key);
        } catch (PEMException e) {
          throw damaged(file);
        }
      }
    }
    throw new BadFileException(
        file, "it holds no key; give a PEM file with a BEGIN PRIVATE KEY line");
  }

  private static List<Object> blocks(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new BadFileException(file, "it is a folder; give a PEM file");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new BadFileException(
          file, "it is over 1 MiB; give a PEM file with only what is needed");
    }
    // A byte order mark or a lost line end before a block would hide that block.
    String text = new String(bytes, ISO_8859_1).replace("-----BEGIN ", "\n-----BEGIN ");
    List<Object> blocks = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(text))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
    } catch (IOException | RuntimeException e) {
      throw damaged(file);
    }
    return blocks;
  }

  static void write(Path file, PrivateKey key) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter out = new JcaPEMWriter(text)) {
      out.writeObject(new JcaPKCS8Generator(key, null));
    }
    PrivateFiles.create(file, text.toString().getBytes(StandardCharsets.US_ASCII));
  }

  static void write(Path file, List<X509Certificate> chain) throws IOException {
    try (JcaPEMWriter out =
        new JcaPEMWriter(Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW))) {
      for (X509Certificate certificate : chain) {
        out.writeObject(certificate);
      }
    }
  }

  private static BadFileException damaged(Path file) {
    return new BadFileException(
        file, "it is cut short, damaged or of an unknown kind; copy the PEM file again");
  }
}
