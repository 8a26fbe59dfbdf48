package io.defcon.gateway.internal.common;

import java.util.Locale;

/** The default and the largest value of each {@code GatewayLimit}, which says what it caps. */
public enum LimitKey {
  BODY_BYTES(8 << 20, 256 << 20),
  EVENT_BYTES(512 << 10, 64 << 20),
  BATCH_EVENTS(10_000),
  BODY_VALUES(1_000_000),
  NESTING(32, 64),
  CONSTRAINTS(1_000, 10_000),
  SELECTOR_CHARACTERS(8_192, 65_536),
  REQUESTS_PER_SECOND(100_000),
  EVENTS_PER_SECOND(500_000),
  BYTES_IN_FLIGHT(64 << 20),
  SUBSCRIPTIONS(10_000),
  SUBSCRIPTION_BYTES(128 << 20),
  POLICIES(10_000),
  STREAMS(1_000),
  STREAMS_PER_SUBSCRIPTION(32),
  BACKLOG_BYTES(64 << 20),
  TOTAL_BACKLOG_BYTES((int) Math.min(1_000_000_000, Runtime.getRuntime().maxMemory() / 4)),
  CONNECTIONS(10_000),
  RESUME_BYTES(16 << 20);

  final int byDefault;
  public final int most;

  LimitKey(int byDefault) {
    this(byDefault, 1_000_000_000);
  }

  LimitKey(int byDefault, int most) {
    this.byDefault = byDefault;
    this.most = most;
  }

  /** As a deployment file and a response write it. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
