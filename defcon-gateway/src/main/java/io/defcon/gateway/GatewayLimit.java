package io.defcon.gateway;

/** What a gateway caps. Each is for one client, unless it says otherwise. */
public enum GatewayLimit {
  /** The bytes of a request's body, and of all of a client's policies. 413. */
  BODY_BYTES,
  /** The bytes of one event, as it was sent. 413. */
  EVENT_BYTES,
  /** The events in one request. 413. */
  BATCH_EVENTS,
  /** The values in one request, at any depth. 413. */
  BODY_VALUES,
  /** The levels of objects and arrays in an event, itself included. 413. */
  NESTING,
  /** The constraints of a subscription or policy, where each value of an {@code in} is one. 413. */
  CONSTRAINTS,
  /** The characters of a selector. 413. */
  SELECTOR_CHARACTERS,
  /** Requests of any kind. A second's worth may come at once. 429. */
  REQUESTS_PER_SECOND,
  /** Events published. A second's worth may come at once. 429. */
  EVENTS_PER_SECOND,
  /** The bytes of all the bodies that are being read or handled; also of unread answers. 429. */
  BYTES_IN_FLIGHT,
  /** Subscriptions. 429. */
  SUBSCRIPTIONS,
  /** An estimate of the heap that all its subscriptions take. 429. */
  SUBSCRIPTION_BYTES,
  /** Policies. 429. */
  POLICIES,
  /** Open streams. 429. */
  STREAMS,
  /** Open streams that carry the same subscription. 429. */
  STREAMS_PER_SUBSCRIPTION,
  /** The bytes that wait for one stream. It is cut off. */
  BACKLOG_BYTES,
  /**
   * The bytes that wait for all clients' streams, where an event counts once. The client that has
   * most loses its longest stream. By default a quarter of the heap, up to 1 GB.
   */
  TOTAL_BACKLOG_BYTES,
  /** All clients' connections. Further ones wait. */
  CONNECTIONS,
  /**
   * The bytes of its latest matches that are kept for a stream that resumes. It gets no more than
   * half of {@link #BACKLOG_BYTES}, or an equal share of a quarter of {@link #TOTAL_BACKLOG_BYTES}.
   */
  RESUME_BYTES
}
