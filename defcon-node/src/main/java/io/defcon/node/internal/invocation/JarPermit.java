package io.defcon.node.internal.invocation;

import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Lets one peer have the units of one jar deployed, so many times. */
public record JarPermit(String peer, String sha256, UnitJar jar, int times) {
  /** From a private copy, so that the bytes which are hashed are the bytes which are loaded. */
  public static JarPermit load(String peer, Sandbox sandbox, Path file, int times)
      throws IOException {
    Path folder = Files.createTempDirectory("defcon-permit");
    Path copy = folder.resolve(String.valueOf(file.getFileName()));
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
        Files.copy(in, copy);
      }
      return new JarPermit(
          peer, HexFormat.of().formatHex(digest.digest()), sandbox.load(copy), times);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256.", e);
    } finally {
      Files.deleteIfExists(copy);
      Files.delete(folder);
    }
  }
}
