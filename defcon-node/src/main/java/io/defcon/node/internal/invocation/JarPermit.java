package io.defcon.node.internal.invocation;

import io.defcon.formats.files.Sha256;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets one peer have the units of one jar deployed, so many times. */
public record JarPermit(String peer, String sha256, UnitJar jar, int times) {
  /** From a private copy, so that the bytes which are hashed are the bytes which are loaded. */
  public static JarPermit load(String peer, Sandbox sandbox, Path file, int times)
      throws IOException {
    Path folder = Files.createTempDirectory("defcon-permit");
    Path copy = folder.resolve(String.valueOf(file.getFileName()));
    try (InputStream in = Files.newInputStream(file)) {
      Files.copy(in, copy);
      UnitJar jar = sandbox.load(copy);
      return new JarPermit(peer, Sha256.of(Files.readAllBytes(copy)), jar, times);
    } finally {
      Files.deleteIfExists(copy);
      Files.delete(folder);
    }
  }
}
