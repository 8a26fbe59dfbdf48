package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class UnloadingTest extends SandboxTest {
  private static final int CYCLES = 1_000;
  private static final int BALLAST_BYTES = 100_000;

  /** HotSpot can hold the last jar that threw on a thread, until that thread runs another unit. */
  private static final int LAST_THROWER = 1;

  /**
   * It leaves behind all that a unit can: statics, a subscription, a timer, a child, an exception.
   */
  private Path busyJar() throws IOException {
    return jar(
        """
        enum Side { BUY } record Note(Side side) {} static class Own extends Exception {}
        static final byte[] BALLAST = new byte[%d];
        public static class Kid implements ManagedUnit { public void start(UnitContext c) { } public void onEvent(Event e) throws Exception { throw new Own(); } }
        """
            .formatted(BALLAST_BYTES),
        """
        c.subscribe(Filter.any(), e -> System.out.print(new Note(Side.valueOf("BUY")) + "" + BALLAST.hashCode()));
        c.log(new Note(null).equals(new Note(null)) + " " + new Note(Side.BUY).hashCode());
        c.subscribeManaged(Filter.any(), UnitSpec.of(Kid.class));
        c.schedule(Duration.ofHours(1), () -> c.log("late"));""");
  }

  @Test
  void aThousandJarsComeAndGoAndLeaveHeapAndMetaspaceFlat() throws IOException {
    Path file = busyJar();
    Sandbox sandbox = Sandbox.create();
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    try (Defcon defcon = Defcon.builder().listener(this).workers(1).build()) {
      Port port = defcon.openPort("feed", Label.PUBLIC);
      for (int i = 0; i < CYCLES / 10; i++) {
        loaders.add(cycle(sandbox.load(file), defcon, port));
      }
      assertThat(thrown).isNotEmpty();
      thrown.clear();
      lines.clear();
      awaitCollected(loaders, LAST_THROWER);
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      long metaspace = metaspace();
      for (int i = 0; i < CYCLES; i++) {
        loaders.add(cycle(sandbox.load(file), defcon, port));
      }
      assertThat(thrown).isNotEmpty();
      thrown.clear();
      lines.clear();
      awaitCollected(loaders, LAST_THROWER);
      // A jar that stayed would keep its ballast, and over 30 kB of metaspace.
      assertThat(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() - heap)
          .isLessThan(CYCLES * 4_000L);
      assertThat(metaspace() - metaspace).isLessThan(CYCLES * 4_000L);
    }
  }

  private WeakReference<ClassLoader> cycle(UnitJar loaded, Defcon defcon, Port port) {
    try (UnitJar jar = loaded) {
      Class<? extends Unit> type = jar.unitClass("acme.Main");
      UnitHandle unit = defcon.deploy("unit", UnitSpec.of(type));
      port.publish(port.createEvent().addPart("p", 1));
      assertThat(defcon.awaitIdle(Duration.ofMinutes(1))).isTrue();
      unit.undeploy();
      return new WeakReference<>(type.getClassLoader());
    }
  }

  @Test
  void aJarThatHasThrownNothingIsCollectedAtOnce() throws IOException {
    Path file =
        jar(
            "enum Side { BUY } record Note(Side side) {} static Object kept;",
            "kept = c; c.subscribe(Filter.any(), e -> c.log(new Note(Side.BUY).toString()));");
    try (Defcon defcon = Defcon.builder().listener(this).workers(1).build()) {
      Port port = defcon.openPort("feed", Label.PUBLIC);
      awaitCollected(new ArrayList<>(List.of(cycle(Sandbox.create().load(file), defcon, port))), 0);
    }
    assertThat(lines).containsExactly("Note[side=BUY]");
  }

  private static void awaitCollected(List<WeakReference<ClassLoader>> loaders, int mayStay) {
    // The JIT holds on to a class while it compiles one of its methods.
    Instant deadline = Instant.now().plusSeconds(30);
    while (loaders.size() > mayStay && Instant.now().isBefore(deadline)) {
      System.gc();
      loaders.removeIf(loader -> loader.refersTo(null));
    }
    System.gc();
    assertThat(loaders.size()).as("loaders that are still reachable").isLessThanOrEqualTo(mayStay);
  }

  private static long metaspace() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("Metaspace"))
        .findFirst()
        .orElseThrow()
        .getUsage()
        .getUsed();
  }
}
