package io.defcon.isolation.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.UnitRejectedException;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code acme.Main} inside the sandbox or, for comparison, outside it. */
public abstract class SandboxTest implements Listener {
  protected static final Instant START = Instant.parse("2013-10-08T13:30:00Z");

  @TempDir protected Path folder;
  protected final List<String> lines = new CopyOnWriteArrayList<>();
  protected final List<String> denials = new CopyOnWriteArrayList<>();
  protected final List<Throwable> thrown = new CopyOnWriteArrayList<>();

  @Override
  public void onLog(UnitInfo unit, String line) {
    lines.add(line);
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {
    denials.add(reason);
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    thrown.add(cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    thrown.add(exception);
  }

  @AfterEach
  void nothingFailedUnnoticed() {
    assertThat(thrown).isEmpty();
  }

  protected Path jar(String members, String start) throws IOException {
    return Jars.pack(folder, Jars.compile(folder, Jars.unit(members, start)));
  }

  protected Simulation simulation(long seed) {
    return Defcon.builder().listener(this).seed(seed).buildSimulation(START);
  }

  /** What that many sandboxed instances log. */
  protected List<String> inside(Path jar, int instances, Path... libraries) throws IOException {
    try (UnitJar loaded = Sandbox.create().load(jar, libraries)) {
      return run(0, UnitSpec.of(loaded.unitClass("acme.Main")), instances, false);
    }
  }

  /** What that many instances log when an ordinary class loader has loaded the jar. */
  protected List<String> outside(Path jar, int instances) throws Exception {
    try (URLClassLoader loader = Jars.plainLoader(jar)) {
      return run(
          0, UnitSpec.of(loader.loadClass("acme.Main").asSubclass(Unit.class)), instances, true);
    }
  }

  protected List<String> run(long seed, UnitSpec spec, int instances, boolean trusted) {
    lines.clear();
    try (Simulation simulation = simulation(seed)) {
      for (int i = 0; i < instances; i++) {
        UnitHandle unit =
            trusted ? simulation.deployTrusted("unit", spec) : simulation.deploy("unit", spec);
        unit.awaitStarted(Duration.ofMinutes(1));
      }
      simulation.advance(Duration.ofSeconds(10));
    }
    return List.copyOf(lines);
  }

  protected static List<String> violations(Path jar, Path... libraries) {
    UnitRejectedException refusal =
        catchThrowableOfType(
            UnitRejectedException.class, () -> Sandbox.create().load(jar, libraries));
    assertThat(refusal).as("the jar is refused").isNotNull();
    return refusal.violations();
  }

  protected Throwable takeThrown() {
    assertThat(thrown).hasSize(1);
    return thrown.remove(0);
  }
}
