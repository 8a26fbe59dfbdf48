package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the deployment to blame when one worker's backlog passes the hard limit. */
final class RunawayCheck {
  /** A loop with under this share of the limit in flight, such as a heartbeat, is not the cause. */
  private static final int LEAST_SHARE = 1_000;

  /** The limit is also reached with this many times {@link Limit#BACKLOG_MIB}. */
  private static final int FULL_BACKLOGS = 4;

  /** Worst first. One that only answers a runaway is drawn into its loop, but is not its cause. */
  private enum Guilt {
    MULTIPLIES_OWN,
    MULTIPLIES_IN_LOOP,
    ANSWERS_OWN,
    ANSWERS_IN_LOOP
  }

  private final Dispatcher dispatcher;
  private final int limit;

  /** An event counts once for each so many bytes, and at least once. */
  private final long bytesPerEvent;

  private long nextCheck;

  RunawayCheck(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.limit = dispatcher.quota().count(Limit.HARD_BACKLOG);
    this.bytesPerEvent =
        Math.max(1, FULL_BACKLOGS * dispatcher.quota().bytes(Limit.BACKLOG_MIB) / limit);
  }

  /** A loop is blamed only if it has more events than this in flight. */
  static int leastLoop(Dispatcher dispatcher) {
    return Math.max(1, dispatcher.quota().count(Limit.HARD_BACKLOG) / LEAST_SHARE);
  }

  /** Whether to look. While nobody is to blame, each look waits for some more growth. */
  boolean isDue(long events, long bytes) {
    long backlog = bytes == 0 ? events : Math.max(events, bytes / bytesPerEvent);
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
    Map<Guilt, Map<Tenant, Long>> suspects = new EnumMap<>(Guilt.class);
    long live = 0;
    long events = 0;
    for (Collection<Object> queue : queues) {
      for (Object queued : queue) {
        Object item = DedicatedBacklog.Passed.contents(queued);
        if (item instanceof WorkerMessage message && !Tenant.discards(message)) {
          long bytes = Backlog.inHeap(Envelope.of(message.state()).writtenBytes());
          long count = Math.max(1, Math.min(limit / 4, bytes / bytesPerEvent));
          live += count;
          events++;
          tally(message, count, suspects);
        } else if (item instanceof Retention.Replay replay) {
          int count = tally(replay.tenant(), suspects);
          live += count;
          events += count;
        }
      }
    }
    if (live <= limit) {
      return;
    }
    String backlog =
        events
            + " events are waiting, "
            + (events > limit
                ? "and the limit is " + limit
                : "in over " + FULL_BACKLOGS + " times " + Limit.BACKLOG_MIB);
    suspects.values().stream()
        .flatMap(counts -> worst(counts).stream())
        .findFirst()
        .ifPresentOrElse(
            tenant -> {
              tenant.lost(
                  sentBy(tenant, queues), "It had published them, and feeds on its own events.");
              dispatcher.discard(tenant, backlog + ". This deployment feeds on its own events.");
            },
            () ->
                dispatcher.reportLimit(
                    Limit.HARD_BACKLOG, backlog + ". No deployment was failed."));
  }

  private static long sentBy(Tenant tenant, List<Collection<Object>> queues) {
    return queues.stream()
        .flatMap(Collection::stream)
        .filter(
            item ->
                DedicatedBacklog.Passed.contents(item) instanceof WorkerMessage message
                    && message.role().tenant() == tenant)
        .count();
  }

  /**
   * Follows a message's causes back to its own role, and blames whoever multiplied on that round.
   */
  private static void tally(
      WorkerMessage message, long count, Map<Guilt, Map<Tenant, Long>> suspects) {
    Tenant own = blamable(Tenant.of(message.role()));
    Tenant multiplier = message instanceof Envelope event && event.multiplies() ? own : null;
    CauseChain link = message.cause();
    boolean direct = link != null && link.role == message.role();
    for (; link != null && link.role != message.role(); link = link.earlier) {
      Tenant member = blamable(Tenant.of(link.role));
      if (member != null && member.isDiscarded()) {
        return; // The loop is broken already.
      }
      multiplier = multiplier == null && link.multiplied ? member : multiplier;
    }
    Tenant suspect = multiplier != null ? multiplier : own;
    if (link != null && suspect != null) {
      Guilt guilt =
          multiplier != null
              ? (direct ? Guilt.MULTIPLIES_OWN : Guilt.MULTIPLIES_IN_LOOP)
              : (direct ? Guilt.ANSWERS_OWN : Guilt.ANSWERS_IN_LOOP);
      suspects
          .computeIfAbsent(guilt, key -> new LinkedHashMap<>())
          .merge(suspect, count, Long::sum);
    }
  }

  /** Only a chain of subscriptions that lead to subscriptions puts a replay in the queue. */
  private static int tally(Tenant subscriber, Map<Guilt, Map<Tenant, Long>> suspects) {
    Tenant tenant = blamable(subscriber);
    if (tenant == null || tenant.isDiscarded()) {
      return 0;
    }
    suspects
        .computeIfAbsent(Guilt.MULTIPLIES_OWN, key -> new LinkedHashMap<>())
        .merge(tenant, 1L, Long::sum);
    return 1;
  }

  private static @Nullable Tenant blamable(Tenant tenant) {
    return !tenant.hasUnits || tenant.essential ? null : tenant;
  }

  private Optional<Tenant> worst(Map<Tenant, Long> counts) {
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() > leastLoop(dispatcher))
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
