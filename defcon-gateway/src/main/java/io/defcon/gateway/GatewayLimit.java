package io.defcon.gateway;

import java.util.Locale;

/** What a gateway caps. Each is for one client, unless it says otherwise. */
public enum GatewayLimit {
  /** The bytes of a request's body, and of all of a client's policies. 413. */
  BODY_BYTES(8 << 20, 256 << 20),
  /** The bytes of one event, as it was sent. 413. */
  EVENT_BYTES(512 << 10, 64 << 20),
  /** The events in one request. 413. */
  BATCH_EVENTS(10_000),
  /** The values in one request, at any depth. 413. */
  BODY_VALUES(1_000_000),
  /** The levels of objects and arrays in an event, itself included. 413. */
  NESTING(32, 64),
  /** The constraints of a subscription or policy, where each value of an {@code in} is one. 413. */
  CONSTRAINTS(1_000, 10_000),
  /** The characters of a selector. 413. */
  SELECTOR_CHARACTERS(8_192, 65_536),
  /** Requests of any kind. A second's worth may come at once. 429. */
  REQUESTS_PER_SECOND(100_000),
  /** Events published. A second's worth may come at once. 429. */
  EVENTS_PER_SECOND(500_000),
  /** The bytes of all the bodies that are being read or handled; also of unread answers. 429. */
  BYTES_IN_FLIGHT(64 << 20),
  /** Subscriptions. 429. */
  SUBSCRIPTIONS(10_000),
  /** An estimate of the heap that all its subscriptions take. 429. */
  SUBSCRIPTION_BYTES(128 << 20),
  /** Policies. 429. */
  POLICIES(10_000),
  /** Open streams. 429. */
  STREAMS(1_000),
  /** Open streams that carry the same subscription. 429. */
  STREAMS_PER_SUBSCRIPTION(32),
  /** The bytes that wait for one stream. It is cut off. */
  BACKLOG_BYTES(64 << 20),
  /**
   * The bytes that wait for all clients' streams, where an event counts once. The client that has
   * most loses its longest stream. By default a quarter of the heap, up to 1 GB.
   */
  TOTAL_BACKLOG_BYTES((int) Math.min(1_000_000_000, Runtime.getRuntime().maxMemory() / 4)),
  /** All clients' connections. Further ones wait. */
  CONNECTIONS(10_000),
  /**
   * The bytes of its latest matches that are kept for a stream that resumes. It gets no more than
   * half of {@link #BACKLOG_BYTES}, or an equal share of a quarter of {@link #TOTAL_BACKLOG_BYTES}.
   */
  RESUME_BYTES(16 << 20);

  final int byDefault;
  final int most;

  GatewayLimit(int byDefault) {
    this(byDefault, 1_000_000_000);
  }

  GatewayLimit(int byDefault, int most) {
    this.byDefault = byDefault;
    this.most = most;
  }

  /** As a deployment file and a response write it. */
  String spelling() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
