package io.defcon.remote;

import cases.Callbacks;
import hosts.Basket;
import hosts.Quote;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** The three levels of isolation, for the units of one jar. */
public enum Level {
  TRUSTED,
  WOVEN,
  PROCESS;

  private static final Sandbox SANDBOX =
      Sandbox.builder()
          .share(Quote.class, Quote.Side.class, Basket.class, Basket.Item.class)
          .build();
  private static final UnitJar AS_IT_IS;
  private static final UnitJar CHECKED;

  static {
    try {
      Path file = Files.createTempFile("cases", ".jar");
      Path classes =
          Path.of(Callbacks.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file));
          Stream<Path> entries = Files.list(classes.resolve("cases"))) {
        for (Path entry : entries.toList()) {
          jar.putNextEntry(new JarEntry("cases/" + entry.getFileName()));
          Files.copy(entry, jar);
        }
      }
      AS_IT_IS = SANDBOX.loadTrusted(file);
      CHECKED = SANDBOX.load(file);
      Files.delete(file);
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Kept running by a deployment of its own, so that tests need not wait for a start each. */
  private static final class Shared {
    static final ChildJvm JVM = ChildJvm.builder("shared").patience(Duration.ofSeconds(30)).build();
    static final Simulation KEEPER = Defcon.builder().buildSimulation(Instant.EPOCH);

    static {
      KEEPER.deploy("keeper", JVM.place(WOVEN.spec(Callbacks.Timing.class)));
    }
  }

  public Class<? extends Unit> load(Class<? extends Unit> type) {
    return (this == TRUSTED ? AS_IT_IS : CHECKED).unitClass(type.getName());
  }

  UnitSpec spec(Class<? extends Unit> type) {
    return UnitSpec.of(load(type));
  }

  UnitHandle deploy(Defcon defcon, String name, UnitSpec spec) {
    return this == TRUSTED
        ? defcon.deployTrusted(name, spec)
        : defcon.deploy(name, this == PROCESS ? Shared.JVM.place(spec) : spec);
  }
}
