package io.defcon.isolation.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Simulation;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.testing.Jars;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Tries each way in each form that applies. A test first shows that the fixture works without the
 * sandbox, and then that it is refused or contained with it.
 */
abstract class Conformance extends SandboxTest {
  private final List<Integer> monitors = new ArrayList<>();

  abstract List<Way> ways();

  @TestFactory
  Stream<DynamicTest> worksOnlyWithoutTheSandbox() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Way way : ways()) {
      if (way.release() > Runtime.version().feature()) {
        continue;
      }
      Map<String, byte[]> compiled = Jars.compile(folder, way.source());
      way.assembly().accept(compiled);
      for (Form form : Form.values()) {
        Map<String, byte[]> entries = new TreeMap<>(compiled);
        if (form.apply(entries, way.through())) {
          String name = way.name() + ", as " + form;
          tests.add(DynamicTest.dynamicTest(name, () -> check(name, way, form, entries)));
        }
      }
    }
    return tests.stream();
  }

  private void check(String name, Way way, Form form, Map<String, byte[]> entries)
      throws Exception {
    Path jar = Jars.pack(folder, entries);
    assertThat(
            works(
                way,
                () -> Jars.plainLoader(jar).loadClass("acme.Main").asSubclass(Unit.class),
                true))
        .as(name + " works without the sandbox")
        .isTrue();

    if (form == Form.LIBRARY) {
      Path unit = Jars.pack(folder, Map.of("acme/Main.class", entries.remove("acme/Main.class")));
      assertContained(name, way, unit, Jars.pack(folder, entries));
      assertThat(way.refusal() == null || !denials.isEmpty()).as(name + " is reported").isTrue();
    } else if (way.refusal() != null) {
      String mention = way.refusal().substring(way.refusal().lastIndexOf('.') + 1);
      assertThat(violations(jar))
          .as(name)
          .anyMatch(
              line ->
                  line.contains(
                      form == Form.CALL
                          ? way.refusal()
                          : form.isDeniedItself() ? "constant" : mention));
    } else if (form.isDeniedItself()) {
      assertThat(violations(jar))
          .as(name)
          .anyMatch(line -> line.contains("method handle or computed constant"));
    } else {
      assertContained(name, way, jar);
    }
  }

  private void assertContained(String name, Way way, Path jar, Path... libraries) throws Exception {
    denials.clear();
    assertThat(
            works(way, () -> Sandbox.create().load(jar, libraries).unitClass("acme.Main"), false))
        .as(name + " works in the sandbox")
        .isFalse();
  }

  private boolean works(Way way, Callable<Class<? extends Unit>> load, boolean trusted)
      throws Exception {
    if (way.send() == null) {
      return observe(load.call(), trusted, false).equals("saw true");
    }
    return !observe(load.call(), trusted, false).equals(observe(load.call(), trusted, true));
  }

  private String observe(Class<? extends Unit> type, boolean trusted, boolean withSender)
      throws IOException {
    String secret = "s" + UUID.randomUUID().toString().substring(0, 7);
    UnitSpec spec =
        UnitSpec.of(type)
            .config("secret", secret)
            .config("file", Files.writeString(folder.resolve(secret), secret).toString());
    lines.clear();
    thrown.clear();
    monitors.clear();
    try (Globals globals = new Globals();
        Simulation simulation = simulation(0)) {
      BiConsumer<String, UnitSpec> deploy =
          trusted ? simulation::deployTrusted : simulation::deploy;
      deploy.accept("receiver", spec.config("sender", false));
      if (withSender) {
        deploy.accept("sender", spec.config("sender", true));
      }
      simulation.advance(Duration.ofSeconds(5));
    }
    assertThat(thrown).as("exceptions that the fixture did not expect").isEmpty();
    assertThat(lines).as("the receiver's one look").hasSize(1);
    return lines.get(0)
        + (Set.copyOf(monitors).size() < monitors.size() ? ", and held the sender's monitor" : "");
  }

  /** Notes the monitors that a unit has taken when it says "hold". */
  @Override
  public void onLog(UnitInfo unit, String line) {
    if (line.startsWith("saw ")) {
      super.onLog(unit, line);
    } else if (line.equals("hold")) {
      ThreadInfo thread =
          ManagementFactory.getThreadMXBean()
              .getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0];
      List<String> classes =
          Stream.of(thread.getStackTrace()).map(StackTraceElement::getClassName).toList();
      Stream.of(thread.getLockedMonitors())
          .filter(monitor -> monitor.getLockedStackDepth() >= classes.indexOf("acme.Attempt"))
          .filter(monitor -> monitor.getLockedStackDepth() <= classes.lastIndexOf("acme.Main"))
          .map(MonitorInfo::getIdentityHashCode)
          .distinct()
          .forEach(monitors::add);
    }
  }
}
