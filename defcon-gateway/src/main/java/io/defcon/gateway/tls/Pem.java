package io.defcon.gateway.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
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
      throw bad(file, "it holds no certificate; give a PEM file with a BEGIN CERTIFICATE line");
    }
    return found;
  }

  static PrivateKey key(Path file) throws IOException {
    for (Object block : blocks(file)) {
      if (block instanceof PKCS8EncryptedPrivateKeyInfo || block instanceof PEMEncryptedKeyPair) {
        throw bad(
            file,
            "the key has a password; take it off with 'openssl pkey -in THIS.key -out PLAIN.key'");
      }
      Object bare = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
      if (bare instanceof PrivateKeyInfo key) {
        checkPrivate(file);
        try {
          return new JcaPEMKeyConverter().getPrivateKey(key);
        } catch (PEMException e) {
          throw damaged(file);
        }
      }
    }
    throw bad(file, "it holds no key; give a PEM file with a BEGIN PRIVATE KEY line");
  }

  /** Its group may read it, since that is how containers are given secrets. */
  private static void checkPrivate(Path file) throws IOException {
    if (isPosix(file)
        && !Collections.disjoint(
            Files.getPosixFilePermissions(file), Set.of(GROUP_WRITE, OTHERS_READ, OTHERS_WRITE))) {
      throw bad(file, "other users can read or change this key; chmod it to 600");
    }
  }

  private static List<Object> blocks(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw bad(file, "it is a folder; give a PEM file");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw bad(file, "it is over 1 MiB; give a PEM file with only what is needed");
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
    if (isPosix(file)) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } else {
      Files.createFile(file);
    }
    try (JcaPEMWriter out = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      out.writeObject(new JcaPKCS8Generator(key, null));
    }
  }

  static void write(Path file, List<X509Certificate> chain) throws IOException {
    try (JcaPEMWriter out =
        new JcaPEMWriter(Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW))) {
      for (X509Certificate certificate : chain) {
        out.writeObject(certificate);
      }
    }
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static FileSystemException damaged(Path file) {
    return bad(file, "it is cut short, damaged or of an unknown kind; copy the PEM file again");
  }

  static FileSystemException bad(Path file, String reason) {
    return new FileSystemException(file.toString(), null, reason);
  }
}
