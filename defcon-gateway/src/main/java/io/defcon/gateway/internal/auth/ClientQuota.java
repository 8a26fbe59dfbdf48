package io.defcon.gateway.internal.auth;

import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.LimitValues;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One client's rates, its share of the threads, and the bytes that it has under way. Thread-safe.
 */
public final class ClientQuota {
  public final ConcurrencyLimiter light = new ConcurrencyLimiter(8);
  public final ConcurrencyLimiter heavy = new ConcurrencyLimiter(1);

  /** The bytes of answers that are not written yet. */
  public final AtomicLong unread = new AtomicLong();

  private final LimitValues limits;
  private final Bucket requests;
  private final Bucket events;
  private final AtomicLong inFlight = new AtomicLong();

  ClientQuota(LimitValues limits) {
    this.limits = limits;
    this.requests = bucket(limits.of(GatewayLimit.REQUESTS_PER_SECOND));
    this.events = bucket(limits.of(GatewayLimit.EVENTS_PER_SECOND));
  }

  private static Bucket bucket(int perSecond) {
    return Bucket.builder()
        .withNanosecondPrecision()
        .addLimit(limit -> limit.capacity(perSecond).refillGreedy(perSecond, Duration.ofSeconds(1)))
        .build();
  }

  public void spendRequest() {
    if (!requests.tryConsume(1)) {
      throw limits.past(
          429,
          GatewayLimit.REQUESTS_PER_SECOND,
          "You have sent over %,d requests in a second.",
          "Wait, and send events in batches.");
    }
  }

  public void spendEvents(int count) {
    limits.checkSize(
        GatewayLimit.EVENTS_PER_SECOND,
        count,
        "The batch has over the %,d events that you may send in a second.",
        "Split it.");
    if (count > 0 && !events.tryConsume(count)) {
      throw limits.past(
          429,
          GatewayLimit.EVENTS_PER_SECOND,
          "You have sent over %,d events in a second.",
          "Wait, and send the batch again.");
    }
  }

  /** Counts bytes of a body that holds this many already. A body that is alone always fits. */
  public void hold(int more, int held) {
    long total = inFlight.addAndGet(more);
    if (total > limits.of(GatewayLimit.BYTES_IN_FLIGHT) && total > (long) held + more) {
      inFlight.addAndGet(-more);
      throw limits.past(
          429,
          GatewayLimit.BYTES_IN_FLIGHT,
          "You have over %,d bytes of requests under way.",
          "Send fewer at once.");
    }
  }

  public void checkUnread() {
    if (unread.get() > limits.of(GatewayLimit.BYTES_IN_FLIGHT)) {
      throw limits.past(
          429,
          GatewayLimit.BYTES_IN_FLIGHT,
          "Over %,d bytes of answers wait for you.",
          "Read them, or close their connections.");
    }
  }

  public void release(int bytes) {
    inFlight.addAndGet(-bytes);
  }
}
