package io.defcon.isolation.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sandboxed unit can take of a worker's time, and keep of the heap. */
@org.junit.jupiter.api.Tag("slow")
class NeighboursTest extends SandboxTest {
  private static final Duration PATIENCE = Duration.ofSeconds(100);
  private static final Limits SMALL = Limits.defaults().with(Limit.KEPT_MIB, 8);

  private final List<Limit> reached = new CopyOnWriteArrayList<>();
  private int sent;

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    reached.add(limit);
  }

  private UnitSpec spec(String members, String start) throws IOException {
    return UnitSpec.of(Sandbox.create().load(jar(members, start)).unitClass("acme.Main"));
  }

  private void publishUntil(Port port, BooleanSupplier done) {
    for (long start = System.nanoTime(); !done.getAsBoolean(); LockSupport.parkNanos(1_000_000)) {
      assertThat(System.nanoTime() - start).isLessThan(PATIENCE.toNanos());
      port.publish(port.createEvent().addPart("n", sent++).addPart("text", "x".repeat(20_000)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c.subscribe(Filter.exists(\"n\"), e -> hog(c, e)); SECOND",
        "c.subscribe(Filter.parse(\"n + 1 > 0\"), e -> hog(c, e)); SECOND",
        "c.subscribeManaged(Filter.exists(\"n\"), SubscriptionOptions.defaults().freshInstances(), UnitSpec.of(Session.class)); SECOND",
        "c.subscribe(Filter.eq(\"n\", 0), e -> c.schedule(Duration.ZERO, () -> hog(c, e))); SECOND"
      })
  void aHogIsMovedInTheMiddleOfItsCallbackAndGoesOnUnharmed(String start) throws Exception {
    String members =
        """
        static int calls;
        static void hog(UnitContext c, Event e) {
          calls++;
          while (e.getLong("n") == 0 && !c.call("released", 0, Boolean.class)) { }
          c.publish(c.createEvent().addPart("done", calls > 0));
        }
        public static class Session implements ManagedUnit {
          UnitContext c;
          public void start(UnitContext c) { this.c = c; }
          public void onEvent(Event e) { hog(c, e); }
        }""";
    UnitSpec hog =
        spec(
            members,
            start.replace(
                "SECOND",
                "c.subscribe(Filter.exists(\"n\"), e -> c.log(\"\" + e.getLong(\"n\")));"));
    Limits limits =
        Limits.defaults()
            .with(Limit.WORKER_TIME, Duration.ofMillis(20))
            .with(Limit.CALLBACK_CPU_TIME, PATIENCE)
            .with(Limit.CALLBACK_ALLOCATED_MIB, Integer.MAX_VALUE)
            .with(Limit.REPORTS_PER_SECOND, Integer.MAX_VALUE);
    AtomicInteger others = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    try (Defcon defcon = Defcon.builder().listener(this).limits(limits).build()) {
      defcon.openGate("released", Label.PUBLIC, Label.PUBLIC, (caller, any) -> others.get() > 100);
      UnitHandle handle = defcon.deploy("hog", hog);
      Port port = defcon.openPort("port", Label.PUBLIC);
      port.subscribe(Filter.exists("n"), e -> others.incrementAndGet());
      port.subscribe(Filter.eq("done", true), e -> done.incrementAndGet());
      assertThat(defcon.awaitIdle(PATIENCE)).isTrue();

      publishUntil(port, () -> done.get() > 0);
      assertThat(defcon.awaitIdle(PATIENCE)).isTrue();

      assertThat(others).hasValue(sent);
      assertThat(done).hasValue(start.contains("schedule") ? 1 : sent);
      assertThat(lines).isEqualTo(IntStream.range(0, sent).mapToObj(String::valueOf).toList());
      assertThat(reached).contains(Limit.WORKER_TIME);
      assertThat(handle.descendants()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list.add(new byte[100_000])",
        "list.add(e)",
        "map.put(e.getLong(\"n\"), Optional.of(e.getString(\"text\")))",
        "{ for (int i = 0; i < 2_000; i++) head = new Link(head); }",
        "{ for (int i = 0; i < 2_000; i++) list.add(new BigDecimal(i + \".5\")); }",
        "text.append(e.getString(\"text\"))",
        "list.add(new IllegalStateException(e.getString(\"text\")))",
        "list.add(new java.util.concurrent.atomic.AtomicReferenceArray<>(new Object[] {e}))",
        "(e.getString(\"text\") + e.getLong(\"n\")).intern()",
        "{ long[] held = new long[10_000]; c.schedule(Duration.ofDays(1), () -> held[0]++); }",
        "c.instantiateUnit(UnitSpec.of(Child.class))"
      })
  void aFamilyThatKeepsTooMuchFails(String keep) throws Exception {
    String members =
        """
        final List<Object> list = Collections.synchronizedList(new LinkedList<>());
        final Map<Long, Object> map = new LinkedHashMap<>() {};
        static final StringBuilder text = new StringBuilder();
        record Link(Link next) {}
        Link head;
        public static class Child implements PullUnit {
          final byte[] held = new byte[1 << 20];
          public void run(PullContext c) throws InterruptedException { c.getEvent(); }
        }""";
    UnitSpec spec = spec(members, "c.subscribe(Filter.exists(\"n\"), e -> " + keep + ");");
    try (Defcon defcon = Defcon.builder().listener(this).build()) {
      UnitHandle handle = defcon.deploy("leak", spec.limits(SMALL));

      publishUntil(
          defcon.openPort("port", Label.PUBLIC), () -> handle.state() == UnitHandle.State.FAILED);
    }
    assertThat(reached).contains(Limit.KEPT_MIB);
    assertThat(thrown).isNotEmpty().allMatch(cause -> cause.getMessage().contains("KEPT_MIB"));
    thrown.clear();
  }

  @Test
  void garbageHiddenPartsViewsAndWhatIsHeldTwiceDoNotCount() throws Exception {
    UnitSpec spec =
        spec(
            "final byte[] table = new byte[4 << 20]; final List<Object> all = new ArrayList<>(); Object last;"
                + " final List<Integer> prices = IntStream.range(0, 5_000).boxed().toList();"
                + " final Object windows = IntStream.range(0, 4_000).mapToObj(i -> prices.subList(i, i + 1_000)).toList();"
                + " final Object zeros = Collections.nCopies(20_000_000, 0);"
                + " final Object computed = Collections.unmodifiableList(new AbstractList<Long>() { public int size() { return 30_000_000; } public Long get(int i) { return 1_000L + i; } });",
            "c.subscribe(Filter.exists(\"n\"), e -> { last = new byte[1 << 20]; all.add(table); all.add(e); });");
    try (Defcon defcon = Defcon.builder().listener(this).build()) {
      UnitHandle handle = defcon.deploy("honest", spec.limits(SMALL));
      Port port = defcon.openPort("port", Label.PUBLIC);
      io.defcon.Tag secret = defcon.createTag("secret");
      long start = System.nanoTime();
      for (int n = 0; n < 20 || handle.counters().keptBytes() == 0; n++) {
        assertThat(System.nanoTime() - start).isLessThan(PATIENCE.toNanos());
        port.publish(
            port.createEvent()
                .addPart("n", n)
                .addSecretPart("hidden", n < 20 ? "x".repeat(1 << 20) : "", secret));
        assertThat(defcon.awaitIdle(PATIENCE)).isTrue();
      }

      assertThat(handle.counters().keptBytes()).isBetween(4L << 20, 8L << 20);
      assertThat(handle.state()).isEqualTo(UnitHandle.State.RUNNING);
    }
  }
}
