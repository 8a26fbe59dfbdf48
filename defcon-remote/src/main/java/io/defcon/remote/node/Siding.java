package io.defcon.remote.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Where records wait while Kafka is up but bars their topic, so that one peer's topic does not hold
 * up the other peers. For the exporter's thread, but for {@link #size}.
 */
final class Siding {
  private static final int MAX_BYTES = 16 << 20;
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** A record, and what completes when Kafka has answered for it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Parked(byte[] record, CompletableFuture<Void> answered) {}

  private static final class Track {
    final List<Parked> records = new ArrayList<>();
    long bytes;
    long tried = System.nanoTime();
  }

  private final Incidents incidents;
  private final Map<String, Track> tracks = new HashMap<>();
  private final AtomicInteger size = new AtomicInteger();

  Siding(Incidents incidents) {
    this.incidents = incidents;
  }

  boolean holds(String topic) {
    return tracks.containsKey(topic);
  }

  int size() {
    return size.get();
  }

  void open(String topic, Throwable reason) {
    tracks.put(topic, new Track());
    incidents.report(
        Incident.Kind.OUTAGE,
        "Kafka bars the topic "
            + topic
            + ": "
            + Incidents.reason(reason)
            + ". Up to 16 MiB wait for it. Create it, and let this node write to it.");
  }

  /** False, with a report, if the record is lost. */
  boolean park(String topic, Parked one) {
    Track track = tracks.computeIfAbsent(topic, any -> new Track());
    if (track.bytes >= MAX_BYTES) {
      incidents.report(
          Incident.Kind.LOST,
          "A record for the topic "
              + topic
              + " was dropped, since Kafka bars it and 16 MiB are"
              + " waiting. Create it, and let this node write to it.");
      return false;
    }
    track.bytes += one.record.length;
    track.records.add(one);
    size.incrementAndGet();
    return true;
  }

  /** Hands back, in order, the records of each topic that is due for a try and is now usable. */
  void retry(Predicate<String> usable, BiConsumer<String, Parked> sender) {
    if (tracks.isEmpty()) {
      return;
    }
    Map.copyOf(tracks)
        .forEach(
            (topic, track) -> {
              if (System.nanoTime() - track.tried >= RETRY_NANOS) {
                if (usable.test(topic)) {
                  tracks.remove(topic);
                  size.addAndGet(-track.records.size());
                  track.records.forEach(one -> sender.accept(topic, one));
                }
                track.tried = System.nanoTime();
              }
            });
  }
}
