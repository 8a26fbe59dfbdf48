package io.defcon.isolation.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A unit that will not end fails, whatever it catches, and its neighbours carry on. The culprit
 * misbehaves on the third of five events, and subscribes between two neighbours.
 */
abstract class CallbackLimitContract extends SandboxTest {
  static final Duration PATIENCE = Duration.ofSeconds(100);

  /**
   * A limit that a test is not about is out of reach, so that none depends on the machine's speed.
   */
  private static final Limits GENEROUS =
      Limits.defaults()
          .with(Limit.CALLBACK_CPU_TIME, Duration.ofHours(1))
          .with(Limit.CALLBACK_ALLOCATED_MIB, Integer.MAX_VALUE);

  private static final String MEMBERS =
      """
      public static class Neighbour implements Unit {
        public void start(UnitContext c) { c.subscribe(Filter.exists("n"), e -> c.log(c.config("name", String.class) + e.getLong("n"))); }
      }
      static Object kept;
      static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
      static void stubborn() { try { stubborn(); } finally { stubborn(); } }
      static long branching(int n) { return n == 0 ? 1 : branching(n - 1) + branching(n - 1); }
      static class Endless { static { while (kept != "") { } } }
      static class Evasive extends RuntimeException { public String getMessage() { while (true) { } } }
      """;

  final List<Limit> reached = new CopyOnWriteArrayList<>();

  abstract Defcon build(Defcon.Builder builder);

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    reached.add(limit);
  }

  static Limits tight(Limit limit) {
    return switch (limit) {
      case CALLBACK_CPU_TIME -> GENEROUS.with(limit, Duration.ofMillis(100));
      case CALLBACK_ALLOCATED_MIB -> GENEROUS.with(limit, 32);
      default -> GENEROUS;
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while (true) { }",
        "while (true) { try { while (true) { } } catch (Throwable e) { } }",
        "try { while (true) { } } finally { while (true) { } }",
        "synchronized (this) { do { } while (true); }",
        "branching(60);",
        "new Endless();",
        "throw new Evasive();",
        "Stream.generate(Optional::empty).forEach(Objects::isNull);",
        "LongStream.range(0, Long.MAX_VALUE).sum();",
        "\"a\".repeat(60).matches(\"((a+)+)+\\\\1b\");",
        "try (AutoCloseable closing = () -> { while (true) { } }) { while (true) { } } catch (Exception e) { }",
        "while (true) { c.now(); }",
        "new Random().ints(0, 10).distinct().limit(11).sum();",
        "Stream.iterate(1, UnaryOperator.identity()).count();"
      })
  void aUnitThatLoopsFails(String code) throws IOException {
    assertStopped(Limit.CALLBACK_CPU_TIME, code);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deep(2_000);",
        "stubborn();",
        "new AbstractList<Object>() { public int size() { return 1; } public Object get(int i) { return c.createEvent().addPart(\"self\", this); } }.get(0);",
        "while (true) { try { deep(-1); } catch (StackOverflowError e) { } }",
        "Runnable[] self = new Runnable[1]; self[0] = () -> self[0].run(); self[0].run();",
        "List<Object> loop = new ArrayList<>(); loop.add(loop); while (true) { try { loop.hashCode(); } catch (Throwable e) { } }"
      })
  void aUnitThatRecursesFails(String code) throws IOException {
    assertStopped(Limit.CALLBACK_FRAMES, code);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "List<Object> all = new LinkedList<>(); while (true) { all.add(new Object()); }",
        "while (true) { try { kept = new byte[100]; } catch (Throwable e) { } }",
        "while (true) { try { kept = new long[Integer.MAX_VALUE]; } catch (OutOfMemoryError e) { } }",
        "kept = new byte[1_000][1_000][1_000];",
        "kept = new byte[5_000][5_000][0];",
        "kept = java.lang.reflect.Array.newInstance(long.class, 30_000, 30_000);",
        "kept = LocalDate.EPOCH.datesUntil(LocalDate.MAX).collect(Collectors.toSet());",
        "kept = \"ab\".repeat(500_000_000);",
        "kept = new ArrayList<>(1_000_000_000);",
        "kept = Arrays.copyOf(new long[1], 1_000_000_000);",
        "kept = BigInteger.TEN.pow(500_000_000);",
        "kept = new BigDecimal(\"1e500000000\").toBigInteger();",
        "String text = \"a\"; while (true) { text += text; }"
      })
  void aUnitThatAllocatesFails(String code) throws IOException {
    assertStopped(Limit.CALLBACK_ALLOCATED_MIB, code);
  }

  @Test
  void aUnitWithinItsLimitsGoesOn() throws IOException {
    UnitHandle unit =
        runBetweenNeighbours(
            tight(Limit.CALLBACK_ALLOCATED_MIB), "deep(1_990); kept = new byte[20 << 20];");
    assertThat(unit.failure()).isEmpty();
    assertThat(reached).isEmpty();
    assertThat(lines).contains("survived");
  }

  @Test
  void eachCallbackHasItsOwnAllowance() throws IOException {
    Path jar =
        jar(
            "static Object kept;",
            "c.subscribe(Filter.any(), e -> { for (int i = 0; i < 100_000; i++) kept = new byte[100]; });");
    try (Defcon defcon =
        build(Defcon.builder().listener(this).limits(tight(Limit.CALLBACK_ALLOCATED_MIB)))) {
      UnitHandle unit =
          defcon.deploy("unit", UnitSpec.of(Sandbox.create().load(jar).unitClass("acme.Main")));
      publish(defcon, 50);
      assertThat(unit.counters().deliveries()).isEqualTo(50);
    }
    assertThat(reached).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Unit { public Odd() { while (true) { } } public void start(UnitContext c) { } }",
        "Unit { public void start(UnitContext c) { while (true) { } } }",
        "Unit { public void start(UnitContext c) { c.stop(); } public void onStop() { while (true) { } } }",
        "PullUnit { public void run(PullContext c) { while (true) { try { while (true) { } } catch (Throwable e) { } } } }",
        "PullUnit { public void run(PullContext c) throws Exception { c.subscribe(Filter.any()); c.getEvent(); while (true) { } } }",
        "PullUnit { public void run(PullContext c) throws Exception { c.subscribe(Filter.any(), e -> { while (true) { } }); c.getEvent(); } }"
      })
  void everyKindOfCallbackIsLimited(String unit) throws IOException {
    UnitJar jar = Sandbox.create().load(jar("public static class Odd implements " + unit, ""));
    try (Defcon defcon =
        build(Defcon.builder().listener(this).limits(tight(Limit.CALLBACK_CPU_TIME)))) {
      UnitHandle odd = defcon.deploy("odd", UnitSpec.of(jar.unitClass("acme.Main$Odd")));
      defcon.awaitIdle(PATIENCE);
      publish(defcon, 1);
      assertFailed(odd, Limit.CALLBACK_CPU_TIME);
    }
  }

  void assertStopped(Limit limit, String code) throws IOException {
    assertFailed(runBetweenNeighbours(tight(limit), code), limit);
    assertThat(lines).doesNotContain("survived");
  }

  void assertFailed(UnitHandle unit, Limit limit) {
    assertThat(unit.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(takeThrown())
        .isInstanceOf(LimitExceededException.class)
        .hasMessageContaining(limit.name());
    // If the watchdog is late, the unit may be moved aside before it is stopped.
    assertThat(reached).filteredOn(each -> each != Limit.WORKER_TIME).containsOnly(limit);
  }

  /** The neighbours are of the same jar, so they run through the same stop checks. */
  UnitHandle runBetweenNeighbours(Limits limits, String code) throws IOException {
    UnitJar jar =
        Sandbox.create()
            .load(
                jar(
                    MEMBERS,
                    "c.subscribe(Filter.eq(\"n\", 3), event -> { if (kept == null) { "
                        + code
                        + " } c.log(\"survived\"); });"));
    UnitSpec neighbour = UnitSpec.of(jar.unitClass("acme.Main$Neighbour")).limits(GENEROUS);
    try (Defcon defcon = build(Defcon.builder().listener(this))) {
      defcon.deploy("before", neighbour.config("name", "a"));
      UnitHandle culprit =
          defcon.deploy("culprit", UnitSpec.of(jar.unitClass("acme.Main")).limits(limits));
      defcon.deploy("after", neighbour.config("name", "b"));
      publish(defcon, 5);
      assertThat(lines)
          .filteredOn(line -> line.matches("a\\d"))
          .containsExactly("a1", "a2", "a3", "a4", "a5");
      assertThat(lines)
          .filteredOn(line -> line.matches("b\\d"))
          .containsExactly("b1", "b2", "b3", "b4", "b5");
      return culprit;
    }
  }

  static void publish(Defcon defcon, int events) {
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.rangeClosed(1, events).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
    assertThat(defcon.awaitIdle(PATIENCE)).isTrue();
  }

  /**
   * The unit uses up its stack in the JDK, and then calls the runtime at each depth on the way
   * back.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "c.subscribe(Filter.any(), e -> { }).cancel();",
        "c.publish(c.createEvent().addPart(\"tag\", c.createTag(\"deep\")));"
      })
  void aUnitCannotMakeTheStackOverflowInsideTheRuntime(String call) throws IOException {
    UnitHandle culprit =
        runBetweenNeighbours(
            tight(Limit.CALLBACK_FRAMES)
                .with(Limit.CALLBACK_FRAMES, Integer.MAX_VALUE)
                .with(Limit.PUBLISHES_PER_CALLBACK, Integer.MAX_VALUE),
            "Runnable[] self = new Runnable[1]; self[0] = () -> { "
                + call
                + " self[0].run(); }; self[0].run();");
    assertFailed(culprit, Limit.CALLBACK_FRAMES);
  }
}
