package io.defcon.cli.explore;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.lines.EventReader;
import io.defcon.cli.setup.DeclaredTags;
import io.defcon.cli.setup.UnitDeployer;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One replay of a recording in a runtime of its own. It writes no output, trail or state. */
final class ReplayRound implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The plan does not work. */
  static final class Failed extends Exception {
    private static final long serialVersionUID = 1L;

    Failed(String why) {
      super(why);
    }
  }

  private record Ready(Port port, Event event) {}

  final Map<String, UnitHandle> units = new LinkedHashMap<>();
  private final DeploymentSpec deployment;
  private final Defcon defcon;
  private final List<Ready> events = new ArrayList<>();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final Map<String, String> firstExceptions = new ConcurrentHashMap<>();

  ReplayRound(DeploymentSpec deployment) {
    this.deployment = deployment;
    this.defcon =
        Defcon.builder()
            .workers(deployment.settings().workers())
            .limits(deployment.settings().limits())
            .listener(new Watcher())
            .build();
  }

  /** Deploys the units, and parses the lines so that this is not timed. */
  void prepare(UnitDeployer deployer, RecordedInput recording) throws Failed {
    DeclaredTags tags =
        deployer.prepare(
            defcon,
            deployment.tags().stream()
                .collect(Collectors.toMap(tag -> tag, tag -> UUID.randomUUID())));
    Map<String, Port> ports = new HashMap<>();
    for (DeploymentSpec.PortEntry entry : deployment.ports()) {
      Port port = defcon.openPort(entry.name(), tags.label(entry.label()));
      ports.put(entry.name(), port);
      if (entry.write() != null) {

        port.subscribe(entry.filter(), entry.options(), event -> {});
      }
    }
    EventReader reader = new EventReader(tags.byName);
    for (RecordedInput.Line line : recording.lines) {
      Port port = requireNonNull(ports.get(line.port()));
      events.add(new Ready(port, reader.read(line.text(), line.location(), port.createEvent())));
    }
    deployer
        .deploy(defcon, tags, units)
        .ifPresent(unit -> failure.compareAndSet(null, unit.name() + " did not start"));
    settle();
  }

  /**
   * Gives the time for all the events. As in a run, each port waits for what the one before caused.
   */
  long flatOut() throws Failed {
    long start = System.nanoTime();
    Port last = events.get(0).port;
    for (Ready next : events) {
      if (!next.port.equals(last)) {
        settle();
      }
      last = next.port;
      last.publish(next.event);
    }
    settle();
    return System.nanoTime() - start;
  }

  /** Gives the time for each event alone, sorted. Those between the samples are sent together. */
  long[] oneByOne(int samples) throws Failed {
    int stride = Math.max(1, events.size() / samples);
    LongStream.Builder times = LongStream.builder();
    for (int i = 0; i < events.size(); i++) {
      Ready next = events.get(i);
      boolean timed = i % stride == 0;
      if (timed || !next.port.equals(events.get(i - 1).port)) {
        settle();
      }
      long start = System.nanoTime();
      next.port.publish(next.event);
      if (timed) {
        // A timed wait would sleep, and add its own delay.
        while (!defcon.awaitIdle(Duration.ZERO) && System.nanoTime() - start < PATIENCE.toNanos()) {
          giveWay();
        }
        times.add(System.nanoTime() - start);
      }
    }
    settle();
    return times.build().sorted().toArray();
  }

  /**
   * What each unit has thrown, if anything. One that never did otherwise fails the plan, since only
   * its exceptions were timed.
   */
  Map<String, String> exceptions() throws Failed {
    Map<String, String> thrown = new LinkedHashMap<>();
    for (UnitHandle unit : units.values()) {
      UnitHandle.Counters counters = unit.counters();
      String first = ", first " + firstExceptions.get(unit.name());
      if (counters.deliveries() > 0 && counters.exceptions() >= counters.deliveries()) {
        throw new Failed(unit.name() + " threw on every event" + first);
      } else if (counters.exceptions() > 0) {
        thrown.put(unit.name(), counters.exceptions() + " in a replay" + first);
      }
    }
    return thrown;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The worker or a child may need this core.
  private static void giveWay() {
    Thread.yield();
  }

  private void settle() throws Failed {
    if (!defcon.awaitIdle(PATIENCE)) {
      failure.compareAndSet(null, "it did not become idle within a minute");
    }
    String why = failure.get();
    if (why != null) {
      throw new Failed(why);
    }
  }

  @Override
  public void close() {
    events.clear();
    defcon.close();
  }

  /** A handler that throws costs only its event, as in a run. */
  private final class Watcher implements Listener {
    @Override
    public void onFailure(UnitInfo unit, Throwable cause) {
      failure.compareAndSet(null, unit.name() + " failed: " + cause);
    }

    @Override
    public void onException(UnitInfo unit, Throwable exception) {
      firstExceptions.computeIfAbsent(unit.deployment(), name -> Phrases.describe(exception));
      if (exception instanceof LimitExceededException) {
        onFailure(unit, exception); // It skips work, which would flatter the plan.
      }
    }

    @Override
    public void onDenial(UnitInfo unit, String reason) {}

    @Override
    public void onLimit(UnitInfo unit, Limit limit, String effect) {}

    @Override
    public void onLog(UnitInfo unit, String line) {}

    @Override
    public void onSuppressed(String name, long reports) {}

    @Override
    public void onUndelivered(long count) {}
  }
}
