package io.defcon.gateway.internal.http;

import io.defcon.gateway.internal.auth.ClientQuota;
import io.defcon.gateway.internal.auth.ConcurrencyLimiter;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.common.Polling;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Says when a request is carried out. No client can take more than a few of the server's threads,
 * however many requests it sends at once. Thread-safe.
 */
final class RequestScheduler {
  private static final int LARGE_BODY_BYTES = 64 << 10;

  private final LimitValues limits;
  private final AtomicInteger active = new AtomicInteger();

  /** A body takes many times its size once it is parsed, so few large ones are at a time. */
  private final ConcurrencyLimiter largeBodies =
      new ConcurrencyLimiter(Math.max(4, Runtime.getRuntime().availableProcessors()));

  private volatile boolean shut;

  RequestScheduler(LimitValues limits) {
    this.limits = limits;
  }

  /** For work that grows with all that a client has stored. Each client does one at a time. */
  void heavy(ClientCall call, Runnable work) {
    take(call, true, false, work, () -> {});
  }

  /** Waits for the whole body first. A large one makes any work heavy. */
  void withBody(ClientCall call, boolean heavy, Consumer<ByteBuffer> work) {
    ClientQuota quota = call.account().quota;
    BodyCollector.read(
        call.exchange(),
        quota,
        limits,
        body -> {
          int size = body.remaining();
          boolean large = size > LARGE_BODY_BYTES;
          take(call, heavy || large, large, () -> work.accept(body), () -> quota.release(size));
        });
  }

  private void take(ClientCall call, boolean heavy, boolean large, Runnable work, Runnable after) {
    ClientQuota quota = call.account().quota;
    ConcurrencyLimiter own = heavy ? quota.heavy : quota.light;
    Executor threads = call.exchange().request.getComponents().getExecutor();
    Runnable job =
        () -> {
          active.incrementAndGet();
          try {
            call.exchange()
                .attempt(
                    () -> {
                      checkOpen();
                      quota.checkUnread();
                      work.run();
                    });
          } catch (Error e) {
            call.exchange().callback.failed(e); // On another thread, nobody else would answer.
          } finally {
            active.decrementAndGet();
            after.run();
            if (large) {
              largeBodies.leave();
            }
            own.leave();
          }
        };
    own.enter(threads, large ? () -> largeBodies.enter(threads, job) : job);
  }

  void checkOpen() {
    if (shut) {
      throw new HttpProblem(503, "The gateway is shutting down, and did nothing. Try again later.");
    }
  }

  /** Refuses new requests, and waits for those that are being carried out. */
  void shut(Duration patience) {
    shut = true;
    Polling.until(() -> active.get() == 0, patience);
  }
}
