package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class AtomicsTest extends Feature {
  @Test
  void atomicsUpdate() throws Exception {
    assertUnchanged(
        """
        static final AtomicLong IDS = new AtomicLong();
        """,
        """
        AtomicReference<String> last = new AtomicReference<>("a");
        AtomicIntegerArray counts = new AtomicIntegerArray(2);
        counts.incrementAndGet(1);
        say(IDS.incrementAndGet(), last.updateAndGet(s -> s + "b"), last.compareAndSet("x", "y"), new AtomicBoolean().getAndSet(true), new AtomicInteger(2).accumulateAndGet(3, Math::max), counts);
        """);
  }

  @Test
  void atomicsOfReferencesUpdate() throws Exception {
    assertUnchanged(
        "",
        """
        AtomicReferenceArray<String> names = new AtomicReferenceArray<>(2);
        say(names.compareAndSet(0, null, "a"), names);
        """);
  }
}
