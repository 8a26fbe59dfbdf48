package io.defcon.gateway;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Has all that depends on time looked at every few seconds: streams, subscriptions, policies. */
final class Sweeper {
  private static final Duration PERIOD = Duration.ofSeconds(15);

  private final Outboxes outboxes;
  private final Directory directory;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Outboxes::daemon);

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  Sweeper(Outboxes outboxes, Directory directory) {
    this.outboxes = outboxes;
    this.directory = directory;
    long period = PERIOD.toMillis();
    timer.scheduleWithFixedDelay(() -> sweep(Instant.now()), period, period, TimeUnit.MILLISECONDS);
  }

  void sweep(Instant now) {
    outboxes.sweep(now);
    directory.forEach(account -> account.sweep(now));
  }

  void stop() {
    timer.shutdown();
  }
}
