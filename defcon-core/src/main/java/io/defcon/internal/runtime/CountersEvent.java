package io.defcon.internal.runtime;

import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import java.util.Map;
import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** The totals of a runtime or of one deployment, in a flight recording. */
@Name("io.defcon.Counters")
@Label("DEFCON Counters")
@Category("DEFCON")
@Period("1 s")
@StackTrace(false)
final class CountersEvent extends Event {
  @Description("Which runtime of this JVM, from 1")
  final long runtime;

  @Description("None for the whole runtime")
  final @Nullable String deployment;

  final long deliveries;
  final long published;
  final long exceptions;
  final long failures;
  final long backlog;
  @DataAmount final long backlogBytes;
  @DataAmount final long kept;
  @Timespan final long cpuTime;
  @DataAmount final long allocated;

  private CountersEvent(long runtime, @Nullable String deployment, UnitHandle.Counters counters) {
    this.runtime = runtime;
    this.deployment = deployment;
    this.deliveries = counters.deliveries();
    this.published = counters.published();
    this.exceptions = counters.exceptions();
    this.failures = counters.failures();
    this.backlog = counters.backlog();
    this.backlogBytes = counters.backlogBytes();
    this.kept = counters.keptBytes();
    this.cpuTime = counters.cpuTime().toNanos();
    this.allocated = counters.allocatedBytes();
  }

  /**
   * Registering an event loads the recorder, which is slow, so it waits until something else has.
   */
  record Hook(Supplier<Map<Defcon, Long>> runtimes) implements FlightRecorderListener {
    static void recordWhenAsked(Supplier<Map<Defcon, Long>> runtimes) {
      FlightRecorder.addListener(new Hook(runtimes));
    }

    @Override
    public void recorderInitialized(FlightRecorder recorder) {
      FlightRecorder.addPeriodicEvent(
          CountersEvent.class, () -> runtimes.get().forEach(Hook::commit));
    }

    private static void commit(Defcon runtime, long number) {
      new CountersEvent(number, null, runtime.counters()).commit();
      runtime
          .deployments()
          .forEach(unit -> new CountersEvent(number, unit.name(), unit.counters()).commit());
    }
  }
}
