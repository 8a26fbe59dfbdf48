package io.defcon.benchmarks.runtime;

import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** The jar of the benchmarks' units, which the build puts beside their own. */
public final class UnitsJar {
  private UnitsJar() {}

  /** Its file. */
  public static Path path() throws IOException {
    try {
      return Path.of(UnitsJar.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          .resolveSibling("units")
          .resolve("benchmarks-units.jar");
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  /** A spec for the sandboxed copy of one of them. */
  public static UnitSpec sandboxed(Class<? extends Unit> type) throws IOException {
    try (UnitJar jar = Sandbox.create().load(path())) {
      return UnitSpec.of(jar.unitClass(type.getName()));
    }
  }
}
