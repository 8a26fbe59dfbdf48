package io.defcon.contract;

import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.PullContext;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.testing.Recorder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
class LifecycleTest {
  private static final int ROUNDS = 10_000;
  private static final int EVENTS = 3;

  /** Nothing waits for anything between building the runtime and closing it. */
  @Test
  @Timeout(500)
  void aRuntimeThatIsClosedAtOnceDeliversEverythingStopsEveryUnitAndLeavesNoThread() {
    Recorder heard = new Recorder();
    AtomicLong delivered = new AtomicLong();
    AtomicLong stopped = new AtomicLong();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    EventHandler count =
        event -> {
          threads.add(Thread.currentThread());
          delivered.incrementAndGet();
        };
    UnitSpec plain = unit(c -> c.subscribe(Filter.any(), count), c -> stopped.incrementAndGet());
    UnitSpec pulling =
        pull(
            c -> c.subscribe(Filter.any(), count),
            PullContext::getEvent,
            c -> stopped.incrementAndGet());
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    for (int round = 0; round < ROUNDS; round++) {
      try (Defcon defcon = Defcon.builder().workers(1 + round % 2).listener(heard).build()) {
        defcon.deployTrusted("plain", plain);
        defcon.deployTrusted("pulling", pulling);
        Port port = defcon.openPort("port", Label.PUBLIC);
        port.subscribe(Filter.any(), count);
        IntStream.range(0, EVENTS).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
      }
      assertThat(delivered.getAndSet(0)).as("deliveries in round %d", round).isEqualTo(3 * EVENTS);
      assertThat(stopped.getAndSet(0)).as("stops in round %d", round).isEqualTo(2);
      assertThat(threads).noneMatch(Thread::isAlive);
      threads.clear();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("defcon-"))
        .isSubsetOf(before);
    assertThat(heard.sources).isEmpty();
    assertThat(heard.undelivered).hasValue(0);
  }
}
