package io.defcon.isolation.internal.policy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.TreeSet;
import java.util.zip.CRC32C;

/** Tells whether two builds of a JDK have the same code in the classes that units can reach. */
public final class JdkFingerprint {
  private JdkFingerprint() {}

  /** Of the running JDK's classes with these binary names. It detects change, and not forgery. */
  public static String of(Collection<String> classes) {
    CRC32C sum = new CRC32C();
    for (String name : new TreeSet<>(classes)) {
      try (InputStream in =
          Object.class.getModule().getResourceAsStream(name.replace('.', '/') + ".class")) {
        sum.update(in == null ? new byte[1] : in.readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }
}
