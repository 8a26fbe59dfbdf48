package io.defcon.internal.runtime;

import io.defcon.host.Defcon;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Offers the counters of open runtimes to the Flight Recorder, where the JVM has one. Thread-safe.
 */
final class FlightRecording {
  private static final Map<Defcon, Long> OPEN = new WeakHashMap<>();
  private static long runtimes;

  static {
    if (ModuleLayer.boot().findModule("jdk.jfr").isPresent()) {
      CountersEvent.Hook.recordWhenAsked(FlightRecording::open);
    }
  }

  private FlightRecording() {}

  static synchronized void watch(Defcon runtime) {
    OPEN.put(runtime, ++runtimes);
  }

  static synchronized void forget(Defcon runtime) {
    OPEN.remove(runtime);
  }

  private static synchronized Map<Defcon, Long> open() {
    return new HashMap<>(OPEN);
  }
}
