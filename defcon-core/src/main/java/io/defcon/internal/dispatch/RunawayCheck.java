package io.defcon.internal.dispatch;

import io.defcon.Limit;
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

  /** Worst first. One that only answers a runaway is drawn into its loop, but is not its cause. */
  private enum Guilt {
    MULTIPLIES_OWN,
    MULTIPLIES_IN_LOOP,
    ANSWERS_OWN,
    ANSWERS_IN_LOOP
  }

  private final Dispatcher dispatcher;
  private final int limit;
  private long nextCheck;

  RunawayCheck(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    this.limit = dispatcher.quota().count(Limit.HARD_BACKLOG);
  }

  /** A loop is blamed only if it has more events than this in flight. */
  static int leastLoop(Dispatcher dispatcher) {
    return Math.max(1, dispatcher.quota().count(Limit.HARD_BACKLOG) / LEAST_SHARE);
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
    Map<Guilt, Map<Feeder, Long>> suspects = new EnumMap<>(Guilt.class);
    long live = 0;
    for (Collection<Object> queue : queues) {
      for (Object item : queue) {
        if (item instanceof Message message && !Worker.isDiscarded(message)) {
          live++;
          tally(message, suspects);
        } else if (item instanceof Retention.Replay replay) {
          live += tally(replay.receiver.owner(), suspects);
        }
      }
    }
    if (live <= limit) {
      return;
    }
    String backlog = live + " events are waiting, and the limit is " + limit;
    suspects.values().stream()
        .flatMap(counts -> worst(counts).stream())
        .findFirst()
        .ifPresentOrElse(
            feeder ->
                dispatcher.discard(feeder, backlog + ". This deployment feeds on its own events."),
            () ->
                dispatcher.reportLimit(
                    Limit.HARD_BACKLOG, backlog + ". No deployment was failed."));
  }

  /**
   * Follows a message's causes back to its own role, and blames whoever multiplied on that round.
   */
  private static void tally(Message message, Map<Guilt, Map<Feeder, Long>> suspects) {
    Feeder own = blamable(message.role());
    Feeder multiplier = message instanceof Envelope event && event.multiplies() ? own : null;
    Cause link = message.cause();
    boolean direct = link != null && link.role == message.role();
    for (; link != null && link.role != message.role(); link = link.earlier) {
      Feeder member = blamable(link.role);
      if (member != null && member.isDiscarded()) {
        return; // The loop is broken already.
      }
      multiplier = multiplier == null && link.multiplied ? member : multiplier;
    }
    Feeder suspect = multiplier != null ? multiplier : own;
    if (link != null && suspect != null) {
      Guilt guilt =
          multiplier != null
              ? (direct ? Guilt.MULTIPLIES_OWN : Guilt.MULTIPLIES_IN_LOOP)
              : (direct ? Guilt.ANSWERS_OWN : Guilt.ANSWERS_IN_LOOP);
      suspects.computeIfAbsent(guilt, key -> new LinkedHashMap<>()).merge(suspect, 1L, Long::sum);
    }
  }

  /** Only a chain of subscriptions that lead to subscriptions puts a replay in the queue. */
  private static int tally(@Nullable Role subscriber, Map<Guilt, Map<Feeder, Long>> suspects) {
    Feeder feeder = subscriber == null ? null : blamable(subscriber);
    if (feeder == null || feeder.isDiscarded()) {
      return 0;
    }
    suspects
        .computeIfAbsent(Guilt.MULTIPLIES_OWN, key -> new LinkedHashMap<>())
        .merge(feeder, 1L, Long::sum);
    return 1;
  }

  private static @Nullable Feeder blamable(Role role) {
    Feeder feeder = role.feeder();
    return feeder == null || feeder.isEssential() ? null : feeder;
  }

  private Optional<Feeder> worst(Map<Feeder, Long> counts) {
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() > leastLoop(dispatcher))
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
