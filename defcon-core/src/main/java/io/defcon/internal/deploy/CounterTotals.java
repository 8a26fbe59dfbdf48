package io.defcon.internal.deploy;

import io.defcon.host.UnitHandle;
import java.time.Duration;

/** Counters, added up. */
record CounterTotals(
    long deliveries,
    long published,
    long exceptions,
    long descendantsStarted,
    long failures,
    long backlog,
    Duration cpuTime,
    long allocatedBytes,
    long backlogBytes,
    long keptBytes)
    implements UnitHandle.Counters {
  static final CounterTotals NONE = new CounterTotals(0, 0, 0, 0, 0, 0, Duration.ZERO, 0, 0, 0);

  /** With {@code other} added that many times. */
  CounterTotals plus(int times, CounterTotals other) {
    return new CounterTotals(
        deliveries + times * other.deliveries,
        published + times * other.published,
        exceptions + times * other.exceptions,
        descendantsStarted + times * other.descendantsStarted,
        failures + times * other.failures,
        backlog,
        cpuTime.plus(other.cpuTime.multipliedBy(times)),
        allocatedBytes + times * other.allocatedBytes,
        backlogBytes,
        keptBytes + times * other.keptBytes);
  }

  CounterTotals withBacklog(long events, long bytes) {
    return new CounterTotals(
        deliveries,
        published,
        exceptions,
        descendantsStarted,
        failures,
        events,
        cpuTime,
        allocatedBytes,
        bytes,
        keptBytes);
  }
}
