package io.defcon.micrometer;

import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * The counters of a runtime or of one deployment as meters, which are read only when the registry
 * asks. Counts can give secrets away, so they are for the host's eyes. Thread-safe.
 */
public final class DefconMetrics implements MeterBinder, AutoCloseable {
  private final String prefix;
  private final Tags tags;
  private final Supplier<UnitHandle.Counters> counters;
  private final List<Runnable> removals = new CopyOnWriteArrayList<>();

  private DefconMetrics(String prefix, Tags tags, Supplier<UnitHandle.Counters> counters) {
    this.prefix = prefix;
    this.tags = tags;
    this.counters = counters;
  }

  /** Meters named {@code defcon.runtime.*}, with the tag {@code runtime} set to the name. */
  public static DefconMetrics of(String name, Defcon runtime) {
    return new DefconMetrics("defcon.runtime.", Tags.of("runtime", name), runtime::counters);
  }

  /** Meters named {@code defcon.unit.*}, with the tag {@code unit} set to the deployment's name. */
  public static DefconMetrics of(UnitHandle unit) {
    return new DefconMetrics("defcon.unit.", Tags.of("unit", unit.name()), unit::counters);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    List<Meter> meters =
        List.of(
            counter("deliveries", "events", UnitHandle.Counters::deliveries).register(registry),
            counter("published", "events", UnitHandle.Counters::published).register(registry),
            counter("exceptions", "exceptions", UnitHandle.Counters::exceptions).register(registry),
            counter("failures", "units", UnitHandle.Counters::failures).register(registry),
            counter("descendants.started", "units", UnitHandle.Counters::descendantsStarted)
                .register(registry),
            counter("cpu", "seconds", totals -> totals.cpuTime().toNanos() / 1e9)
                .register(registry),
            counter("allocated", "bytes", UnitHandle.Counters::allocatedBytes).register(registry),
            gauge("backlog", "events", UnitHandle.Counters::backlog).register(registry),
            gauge("backlog.size", "bytes", UnitHandle.Counters::backlogBytes).register(registry),
            gauge("kept", "bytes", UnitHandle.Counters::keptBytes).register(registry));
    removals.add(() -> meters.forEach(registry::remove));
  }

  private FunctionCounter.Builder<Supplier<UnitHandle.Counters>> counter(
      String name, String unit, ToDoubleFunction<UnitHandle.Counters> value) {
    return FunctionCounter.builder(
            prefix + name, counters, source -> value.applyAsDouble(source.get()))
        .tags(tags)
        .baseUnit(unit);
  }

  /** The registry holds the counters' source weakly, and a gauge keeps it alive. */
  private Gauge.Builder<Supplier<UnitHandle.Counters>> gauge(
      String name, String unit, ToDoubleFunction<UnitHandle.Counters> value) {
    return Gauge.builder(prefix + name, counters, source -> value.applyAsDouble(source.get()))
        .tags(tags)
        .baseUnit(unit)
        .strongReference(true);
  }

  /** Takes the meters out of each registry. Do so before the name is used again. */
  @Override
  public void close() {
    removals.forEach(Runnable::run);
    removals.clear();
  }
}
