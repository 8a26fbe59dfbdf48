package io.defcon.gateway.internal.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.json.GatewayJson;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notes what one client's policies have matched since they were installed or the gateway started. A
 * path that never matches hides nothing, and nothing else would show it. Thread-safe.
 */
public final class PolicyUsage {
  /** After so many events the host need not wait for the next sweep to hear. */
  private static final int ENOUGH_EVENTS = 100;

  private static final int MAX_TOLD = 5;

  /**
   * A path that has matched nothing, or without one a policy that has not.
   *
   * @param name null for a policy of the host's
   */
  public record Unmatched(PolicyRule policy, @Nullable String name, @Nullable String path) {
    /** For an installed policy. */
    public Map<String, Object> describe() {
      String policy = requireNonNull(name);
      return path == null
          ? GatewayJson.object("policy", policy)
          : GatewayJson.object("policy", policy, "path", path);
    }

    /** A policy for whole events may well be waiting for them, as for a truck that is parked. */
    private boolean isUrgent() {
      return path != null || !policy.fields.isEmpty();
    }

    private String line() {
      String which =
          name == null
              ? "a configured policy for '" + policy.audience + "'"
              : "the policy '" + name + "'";
      return path == null
          ? which
          : HttpProblem.quote(path).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + " in " + which;
    }
  }

  private static final class OfPolicy {
    /** How many events came before it. */
    final long since;

    final Set<String> unseenFields = ConcurrentHashMap.newKeySet(0);
    volatile boolean matched;

    OfPolicy(PolicyRule policy, long since) {
      this.since = since;
      unseenFields.addAll(policy.fields);
    }
  }

  private final String client;
  private final Consumer<String> notices;
  private final AtomicLong events = new AtomicLong();
  private final Map<PolicyRule, OfPolicy> byPolicy = new ConcurrentHashMap<>();

  /** The named paths that some event has had. */
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  private volatile long changedAt;

  // Guarded by this.
  private final Set<Unmatched> told = new HashSet<>();
  private PolicySet policies;

  public PolicyUsage(String client, PolicySet policies, Consumer<String> notices) {
    this.client = client;
    this.notices = notices;
    this.policies = policies;
    follow(policies);
  }

  /** Takes up the policies that are about to come into force. */
  synchronized void follow(PolicySet next) {
    policies = next;
    changedAt = events.get();
    byPolicy.keySet().retainAll(new HashSet<>(next.all));
    next.all.forEach(one -> byPolicy.computeIfAbsent(one, any -> new OfPolicy(one, changedAt)));
    seen.removeIf(path -> next.testing(path).isEmpty());
    told.removeIf(one -> !byPolicy.containsKey(one.policy));
  }

  /** Takes the policies that an event matched, and the named paths that it had. */
  void note(List<PolicyRule> matching, Set<String> present) {
    for (String path : present) {
      if (!seen.contains(path)) {
        seen.add(path);
      }
    }
    for (PolicyRule policy : matching) {
      OfPolicy usage = byPolicy.get(policy);
      if (usage != null && !(usage.matched && usage.unseenFields.isEmpty())) {
        present.forEach(usage.unseenFields::remove);
        usage.matched = true;
      }
    }
    if (events.incrementAndGet() - changedAt == ENOUGH_EVENTS) {
      report(false);
    }
  }

  /** Of the policies that have judged an event. Paths come first, as the likelier mistakes. */
  public synchronized List<Unmatched> unmatched() {
    List<Unmatched> paths = new ArrayList<>();
    List<Unmatched> idle = new ArrayList<>();
    for (PolicyRule policy : policies.all) {
      OfPolicy usage = byPolicy.get(policy);
      if (usage == null || usage.since == events.get()) {
        continue;
      }
      String name = policies.nameOf(policy);
      int before = paths.size();
      policy.keys.stream()
          .filter(key -> !seen.contains(key))
          .forEach(key -> paths.add(new Unmatched(policy, name, key)));
      if (usage.matched) {
        policy.fields.stream()
            .filter(usage.unseenFields::contains)
            .forEach(field -> paths.add(new Unmatched(policy, name, field)));
      } else if (paths.size() == before) {
        idle.add(new Unmatched(policy, name, null));
      }
    }
    paths.addAll(idle);
    return paths;
  }

  /** Tells the host of each once. */
  public synchronized void report(boolean isLast) {
    List<Unmatched> news =
        unmatched().stream().filter(one -> (isLast || one.isUrgent()) && told.add(one)).toList();
    if (!news.isEmpty()) {
      notices.accept(
          "no event of '"
              + client
              + "' has matched "
              + news.stream().limit(MAX_TOLD).map(Unmatched::line).collect(joining(", "))
              + (news.size() > MAX_TOLD ? ", and " + (news.size() - MAX_TOLD) + " more" : "")
              + "; check the spelling, since what does not match hides nothing");
    }
  }
}
