package io.defcon.gateway;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Says when a request is carried out. No client can take more than a few of the server's threads,
 * however many requests it sends at once. Thread-safe.
 */
final class Turns {
  private static final int LARGE_BODY_BYTES = 64 << 10;

  private final Caps caps;
  private final AtomicInteger active = new AtomicInteger();

  /** A body takes many times its size once it is parsed, so few large ones are at a time. */
  private final Lane largeBodies =
      new Lane(Math.max(4, Runtime.getRuntime().availableProcessors()));

  private volatile boolean shut;

  Turns(Caps caps) {
    this.caps = caps;
  }

  /** For work that grows with all that a client has stored. Each client does one at a time. */
  void heavy(Call call, Runnable work) {
    take(call, true, false, work, () -> {});
  }

  /** Waits for the whole body first. A large one makes any work heavy. */
  void withBody(Call call, boolean heavy, Consumer<ByteBuffer> work) {
    Allowance allowance = call.account().allowance;
    Body.read(
        call.exchange(),
        allowance,
        caps,
        body -> {
          int size = body.remaining();
          boolean large = size > LARGE_BODY_BYTES;
          take(call, heavy || large, large, () -> work.accept(body), () -> allowance.release(size));
        });
  }

  private void take(Call call, boolean heavy, boolean large, Runnable work, Runnable after) {
    Allowance allowance = call.account().allowance;
    Lane own = heavy ? allowance.heavy : allowance.light;
    Executor threads = call.exchange().request.getComponents().getExecutor();
    Runnable job =
        () -> {
          active.incrementAndGet();
          try {
            call.exchange()
                .attempt(
                    () -> {
                      checkOpen();
                      allowance.checkUnread();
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
      throw new Problem(503, "The gateway is shutting down, and did nothing. Try again later.");
    }
  }

  /** Refuses new requests, and waits for those that are being carried out. */
  void shut(Duration patience) {
    shut = true;
    Waiting.until(() -> active.get() == 0, patience);
  }
}
