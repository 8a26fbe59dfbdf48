package io.defcon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A runtime for each test. The test fails if a unit threw something that it did not take out. */
abstract class HostTest implements Listener {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final List<Object> seen = Collections.synchronizedList(new ArrayList<>());
  final List<Throwable> thrown = Collections.synchronizedList(new ArrayList<>());
  final List<Limit> limits = Collections.synchronizedList(new ArrayList<>());
  Defcon defcon;
  Port port;
  Tag red;

  /** The number of workers, or 0 for a simulation. */
  abstract int workers();

  @BeforeEach
  void open() {
    restart(Limits.defaults());
  }

  @AfterEach
  void close() {
    defcon.close();
    assertThat(thrown).isEmpty();
  }

  void restart(Limits chosen) {
    if (defcon != null) {
      defcon.close();
    }
    Defcon.Builder builder = Defcon.builder().listener(this).limits(chosen);
    defcon =
        workers() == 0
            ? builder.buildSimulation(Instant.EPOCH)
            : builder.workers(workers()).build();
    defcon.openStatelessGate("seen", Label.PUBLIC, Label.PUBLIC, (caller, what) -> seen.add(what));
    port = defcon.openPort("port", Label.PUBLIC);
    red = defcon.createTag("red");
  }

  void settle() {
    assertThat(defcon.awaitIdle(PATIENCE)).as("the runtime becomes idle").isTrue();
  }

  void send(Consumer<Event> parts) {
    Event event = port.createEvent();
    parts.accept(event);
    port.publish(event);
    settle();
  }

  void send(String type) {
    send(event -> event.addPart("type", type));
  }

  void feed(String type, int events) {
    for (int n = 0; n < events; n++) {
      port.publish(port.createEvent().addPart("type", type).addPart("n", n));
    }
    settle();
  }

  List<Event> watch(Label label, String selector) {
    List<Event> events = Collections.synchronizedList(new ArrayList<>());
    defcon
        .openPort("watcher", label)
        .subscribe(Filter.parse(selector), SubscriptionOptions.defaults().inline(), events::add);
    return events;
  }

  List<Throwable> takeThrown() {
    settle();
    List<Throwable> taken = List.copyOf(thrown);
    thrown.clear();
    return taken;
  }

  static void await(BooleanSupplier condition) {
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        !condition.getAsBoolean();
        LockSupport.parkNanos(1_000_000)) {
      assertThat(System.nanoTime()).as("it happens in time").isLessThan(deadline);
    }
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    thrown.add(cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    thrown.add(exception);
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    limits.add(limit);
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {}

  @Override
  public void onLog(UnitInfo unit, String line) {}

  @Override
  public void onUndelivered(long events) {}
}
