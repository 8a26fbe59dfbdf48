package io.defcon.isolation.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.UnitRejectedException;
import io.defcon.isolation.testing.Jars;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A damaged jar is refused with reasons, or loads and gives a unit whose start comes to an end. The
 * input is a list of edits, since random bytes would seldom get past a class's header.
 */
public final class JarFuzzer {
  private static final String SOURCE =
      Jars.unit(
          """
          enum Side { BUY, SELL }
          record Order(Side side, long size) { }
          interface Shape { default int sides() { return 3; } }
          static int count = 1;
          static final String[] NAMES = {"one", "three"};
          static synchronized int next(int[][] grid) { try { return grid[0][count++]; } finally { count--; } }""",
          """
          Supplier<Order> order = () -> new Order(Side.BUY, next(new int[2][2]));
          switch (order.get().side()) { case BUY -> c.log("x" + order.get().hashCode()); default -> c.stop(); }
          System.out.println(Stream.of(NAMES).map(String::length).toList() + "" + new Shape() { }.sides());""");
  private static final Limits BRIEF =
      Limits.defaults()
          .with(Limit.CALLBACK_CPU_TIME, Duration.ofMillis(200))
          .with(Limit.CALLBACK_ALLOCATED_MIB, 32);
  private static final Listener DEAF =
      (Listener)
          Proxy.newProxyInstance(
              Listener.class.getClassLoader(),
              new Class<?>[] {Listener.class},
              (proxy, method, arguments) -> null);

  private static Path folder;
  private static Map<String, byte[]> classes;
  private static Sandbox sandbox;

  private JarFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    folder = Files.createTempDirectory(Path.of(""), "jars");
    classes = Jars.compile(folder, SOURCE);
    sandbox = Sandbox.create();
    sandbox.load(Jars.pack(folder, classes)).close();
  }

  /** Each edit has four bytes: which class or else the jar itself, two for where, and the value. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Map<String, byte[]> edited = new TreeMap<>(classes);
    edited.replaceAll((name, bytes) -> bytes.clone());
    List<byte[]> targets = new ArrayList<>(edited.values());
    for (int target = 0; target < targets.size(); target++) {
      edit(input, target, targets.get(target));
    }
    Path jar = Jars.pack(folder, edited);
    Files.write(jar, edit(input, targets.size(), Files.readAllBytes(jar)));
    try (UnitJar loaded = sandbox.load(jar)) {
      run(loaded);
    } catch (UnitRejectedException e) {
      assertThat(e.violations()).isNotEmpty().allMatch(line -> line.matches("\\P{Cc}+"));
    } finally {
      Files.delete(jar);
    }
  }

  private static byte[] edit(byte[] input, int target, byte[] bytes) {
    for (ByteBuffer edits = ByteBuffer.wrap(input); edits.remaining() >= 4; ) {
      boolean applies = Math.floorMod(edits.get(), classes.size() + 1) == target;
      int at = edits.getChar() % bytes.length;
      byte value = edits.get();
      bytes[at] = applies ? value : bytes[at];
    }
    return bytes;
  }

  private static void run(UnitJar jar) {
    try (Simulation simulation =
        Defcon.builder().listener(DEAF).limits(BRIEF).buildSimulation(Instant.EPOCH)) {
      UnitHandle unit = simulation.deploy("unit", UnitSpec.of(jar.unitClass("acme.Main")));
      simulation.run();
      assertThat(unit.state()).isNotEqualTo(UnitHandle.State.STARTING);
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage())
          .containsAnyOf("no unit class", "cannot be a unit", "public constructor", "out of reach");
    }
  }
}
