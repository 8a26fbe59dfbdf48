package io.defcon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Part;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import java.lang.ref.Reference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A runtime for each test: a simulation, unless a subclass says otherwise. A test fails if a unit
 * threw something that the test did not take out of {@link #heard}, so assertions work in units.
 */
public abstract class RuntimeTest {
  protected static final Duration PATIENCE = Duration.ofSeconds(60);
  protected static final SubscriptionOptions OPTIONS = SubscriptionOptions.defaults();

  protected final Recorder heard = new Recorder();
  protected final List<Object> seen = Recorder.synchronizedList();
  protected Defcon defcon;
  protected Tag red;
  protected Tag blue;
  protected Tag green;

  /** The number of workers, or 0 for a simulation. */
  protected int workers() {
    return 0;
  }

  @BeforeEach
  void open() {
    restart(Limits.defaults());
  }

  @AfterEach
  void close() {
    defcon.close();
    assertThat(heard.exceptions).isEmpty();
    assertThat(heard.failures).isEmpty();
  }

  protected void restart(Limits limits) {
    if (defcon != null) {
      defcon.close();
    }
    Defcon.Builder builder = Defcon.builder().listener(heard).limits(limits);
    defcon =
        workers() == 0
            ? builder.buildSimulation(Instant.EPOCH)
            : builder.workers(workers()).build();
    red = defcon.createTag("red");
    blue = defcon.createTag("blue");
    green = defcon.createTag("green");
  }

  protected Simulation simulation() {
    return (Simulation) defcon;
  }

  protected void settle() {
    assertThat(defcon.awaitIdle(PATIENCE)).as("the runtime becomes idle").isTrue();
  }

  protected UnitHandle deploy(UnitSpec spec) {
    UnitHandle handle = defcon.deployTrusted("unit", spec);
    settle();
    return handle;
  }

  /** Publishes one event from a public port, and lets the runtime settle. */
  protected void send(Consumer<Event> parts) {
    send(Label.PUBLIC, parts);
  }

  protected void send(Label label, Consumer<Event> parts) {
    try (Port port = defcon.openPort("sender", label)) {
      Event event = port.createEvent();
      parts.accept(event);
      port.publish(event);
    }
    settle();
  }

  protected void send(String type) {
    send(event -> event.addPart("type", type));
  }

  /** The events that a port at this label receives from now on. */
  protected List<Event> watch(Label label, Filter filter) {
    List<Event> events = Recorder.synchronizedList();
    defcon.openPort("watcher", label).subscribe(filter, events::add);
    return events;
  }

  protected static List<Object> values(Event event, String name) {
    return event.readPart(name).stream().map(Part::data).toList();
  }

  protected static Label labelOf(Event event, String name) {
    assertThat(event.readPart(name)).hasSize(1);
    return event.readPart(name).get(0).label();
  }

  /** Takes what the listener heard, so that it does not fail the test. */
  protected static <T> List<T> take(List<T> reports) {
    List<T> taken = List.copyOf(reports);
    reports.clear();
    return taken;
  }

  protected static void assertCollected(Reference<?> reference) {
    for (int i = 0; i < 20 && !reference.refersTo(null); i++) {
      System.gc();
    }
    assertThat(reference.refersTo(null)).as("the object is garbage").isTrue();
  }

  /** Does something again and again until a condition holds. */
  protected static void until(BooleanSupplier condition, Runnable step) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as("it happens in time").isNegative();
      step.run();
    }
  }

  protected static void until(BooleanSupplier condition) {
    until(condition, () -> LockSupport.parkNanos(500_000));
  }

  /** Keeps the processor busy. */
  protected static void burn(long millis) {
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() - end < 0; ) {
      Thread.onSpinWait();
    }
  }

  protected static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("the latch opens").isTrue();
  }
}
