package io.defcon.isolation.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ThreadedLimitTest extends CallbackLimitContract {
  /**
   * One JDK call that never returns and uses no processor time: a key changes its map's tree while
   * the map is searching it, so the map waits for itself.
   */
  private static final String STUCK =
      """
      var map = new java.util.concurrent.ConcurrentHashMap<Object, Object>(1_000);
      class Key {
        boolean armed;
        public int hashCode() { return 1; }
        public boolean equals(Object other) {
          if (armed) { armed = false; for (int i = 0; i < 100; i++) map.put(new Key(), 1); }
          return false;
        }
      }
      for (int i = 0; i < 20; i++) map.put(new Key(), 1);
      Key key = new Key();
      key.armed = true;
      map.get(key);
      """;

  @Override
  Defcon build(Defcon.Builder builder) {
    return builder.workers(1).build();
  }

  @Test
  void aWorkerThatIsStuckInOneCallIsReplaced() throws IOException {
    UnitHandle culprit = runBetweenNeighbours(tight(Limit.CALLBACK_CPU_TIME), STUCK);
    assertThat(culprit.failure().orElseThrow())
        .hasMessageContaining("given up")
        .hasStackTraceContaining("ConcurrentHashMap");
    assertFailed(culprit, Limit.CALLBACK_CPU_TIME);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Unit { public void start(UnitContext c) { STUCK } }",
        "Unit { public void start(UnitContext c) { c.stop(); } public void onStop() { STUCK } }",
        "PullUnit { public void run(PullContext c) { STUCK } }"
      })
  void aUnitThatIsStuckOutsideAHandlerHoldsNobodyUp(String unit) throws IOException {
    UnitJar jar =
        Sandbox.create()
            .load(
                jar(
                    "public static class Odd implements " + unit.replace("STUCK", STUCK),
                    "c.subscribe(Filter.any(), e -> c.log(\"got\"));"));
    try (Defcon defcon = build(Defcon.builder().listener(this))) {
      UnitHandle odd =
          defcon.deploy(
              "odd",
              UnitSpec.of(jar.unitClass("acme.Main$Odd")).limits(tight(Limit.CALLBACK_CPU_TIME)));
      defcon.deploy("next", UnitSpec.of(jar.unitClass("acme.Main")));
      publish(defcon, 2);
      assertThat(lines).containsExactly("got", "got");
      assertFailed(odd, Limit.CALLBACK_CPU_TIME);
    }
  }

  /** The host's listener stands in for a JDK call that comes back after its thread was given up. */
  @Test
  void aThreadThatComesBackAfterItWasGivenUpChangesNothing() throws Exception {
    UnitJar jar =
        Sandbox.create()
            .load(
                jar(
                    "",
                    """
                    c.subscribe(Filter.exists("n"), e -> {
                      e.addPart("late", 1);
                      c.log("hang");
                      c.publish(c.createEvent().addPart("late", 1));
                    });"""));
    CompletableFuture<Thread> hanging = new CompletableFuture<>();
    AtomicBoolean released = new AtomicBoolean();
    Listener listener =
        new Listener() {
          @Override
          public void onLog(UnitInfo unit, String line) {
            hanging.complete(Thread.currentThread());
            while (!released.get()) {
              Thread.onSpinWait();
            }
          }
        };
    try (Defcon defcon =
        build(Defcon.builder().listener(listener).limits(tight(Limit.CALLBACK_CPU_TIME)))) {
      UnitHandle unit = defcon.deploy("unit", UnitSpec.of(jar.unitClass("acme.Main")));
      defcon
          .openPort("watch", Label.PUBLIC)
          .subscribe(Filter.parse("n > 0 OR late > 0"), e -> lines.add(e.toString()));
      publish(defcon, 2);
      assertThat(unit.state()).isEqualTo(UnitHandle.State.FAILED);
      released.set(true);
      hanging.get().join();
      publish(defcon, 1);
    } finally {
      released.set(true);
    }
    assertThat(lines).containsExactly("Event{n=1}", "Event{n=2}", "Event{n=1}");
  }

  @Test
  void aFamilyThatKeepsGettingStuckFailsWhole() throws IOException {
    Path jar =
        jar(
            "public static class Odd implements Unit { public void start(UnitContext c) { "
                + STUCK
                + " } }",
            "for (int i = 0; i < 100; i++) c.schedule(Duration.ZERO, () -> c.instantiateUnit(UnitSpec.of(Odd.class)));");
    try (Defcon defcon =
        build(Defcon.builder().listener(this).limits(tight(Limit.CALLBACK_CPU_TIME)))) {
      UnitHandle family =
          defcon.deploy("family", UnitSpec.of(Sandbox.create().load(jar).unitClass("acme.Main")));
      while (family.failure().isEmpty() && !Thread.currentThread().isInterrupted()) {
        defcon.awaitIdle(PATIENCE);
      }
      assertThat(family.failure().get()).hasMessageContaining("All of it fails");
    }
    assertThat(thrown).filteredOn(cause -> cause.getMessage().contains("given up")).hasSize(4);
    thrown.clear();
  }

  /** It releases an event at each depth, so one release is as near the stack's end as can be. */
  @Test
  void aUnitWhoseStackRunsOutCannotHoldUpTheReleasesOfOthers() throws IOException {
    int events = 300_000;
    String diver =
        """
      public static class Diver implements PullUnit {
        public void start(UnitContext c) { ((PullContext) c).subscribe(Filter.exists("n")); }
        public void run(PullContext c) throws Exception { c.getEvent().event().addPart("first", 1); run(c); }
      }""";
    UnitJar jar = Sandbox.create().load(jar(diver, ""));
    Limits roomy = Limits.defaults().with(Limit.MAILBOX, events);
    CountDownLatch diverFailed = new CountDownLatch(1);
    AtomicInteger amended = new AtomicInteger();
    try (Defcon defcon = build(Defcon.builder().listener(this).limits(roomy))) {
      Port port = defcon.openPort("host", Label.PUBLIC);
      port.subscribe(
          Filter.exists("n"),
          e -> {
            diverFailed.await();
            e.addPart("second", 1);
          });
      port.subscribe(Filter.exists("second"), e -> amended.incrementAndGet());
      UnitHandle culprit =
          defcon.deploy(
              "diver",
              UnitSpec.of(jar.unitClass("acme.Main$Diver"))
                  .limits(
                      tight(Limit.CALLBACK_FRAMES).with(Limit.CALLBACK_FRAMES, Integer.MAX_VALUE)));
      IntStream.range(0, events).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (culprit.failure().isEmpty() && System.nanoTime() < deadline) {
        LockSupport.parkNanos(1_000_000);
      }
      diverFailed.countDown();
      assertThat(defcon.awaitIdle(PATIENCE)).isTrue();
      assertThat(amended).hasValue(events);
      assertThat(takeThrown())
          .isSameAs(culprit.failure().orElseThrow())
          .hasMessageContaining("frames");
    }
  }
}
