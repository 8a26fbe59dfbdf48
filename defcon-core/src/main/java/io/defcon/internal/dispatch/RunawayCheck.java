package io.defcon.internal.dispatch;

import io.defcon.Limit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the deployment to blame when one worker's backlog passes the hard limit. */
final class RunawayCheck {
  /** A loop with under this share of the limit in flight, such as a heartbeat, is not the cause. */
  private static final int LEAST_SHARE = 1_000;

  private final Dispatcher dispatcher;
  private final int limit;
  private long nextCheck;

  RunawayCheck(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.limit = dispatcher.quota().count(Limit.HARD_BACKLOG);
  }

  /** Whether to look. While nobody is to blame, each look waits for some more growth. */
  boolean isDue(long backlog) {
    if (backlog <= limit) {
      nextCheck = 0;
      return false;
    }
    if (backlog < nextCheck) {
      return false;
    }
    nextCheck = backlog + limit / 8 + 1;
    return true;
  }

  void check(List<Collection<Object>> queues) {
    // One that answers a runaway can be drawn into its loop, so a direct loop is blamed first.
    Map<Feeder, Long> direct = new LinkedHashMap<>();
    Map<Feeder, Long> looped = new LinkedHashMap<>();
    long live = 0;
    for (Collection<Object> queue : queues) {
      for (Object item : queue) {
        if (item instanceof Message message && !Worker.isDiscarded(message)) {
          live++;
          tally(message, direct, looped);
        }
      }
    }
    if (live <= limit) {
      return;
    }
    String backlog = live + " events are waiting, and the limit is " + limit;
    worst(direct)
        .or(() -> worst(looped))
        .ifPresentOrElse(
            feeder -> feeder.failAsRunaway(backlog + ". This deployment feeds on its own events."),
            () ->
                dispatcher.reportLimit(
                    Limit.HARD_BACKLOG, backlog + ". No deployment was failed."));
  }

  private static void tally(Message message, Map<Feeder, Long> direct, Map<Feeder, Long> looped) {
    Feeder feeder = message.role().feeder();
    Cause cause = message.cause();
    if (feeder != null
        && !feeder.isEssential()
        && cause != null
        && cause.includes(message.role())) {
      looped.merge(feeder, 1L, Long::sum);
      if (cause.endsWith(message.role())) {
        direct.merge(feeder, 1L, Long::sum);
      }
    }
  }

  private Optional<Feeder> worst(Map<Feeder, Long> counts) {
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() > Math.max(1, limit / LEAST_SHARE))
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
