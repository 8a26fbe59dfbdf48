package io.defcon.internal.unit;

import static java.util.Objects.requireNonNullElse;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.PullUnit;
import io.defcon.Tag;
import io.defcon.internal.dispatch.Alarm;
import io.defcon.internal.dispatch.Holding;
import io.defcon.internal.dispatch.RuntimeClock;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.queue.Roster;
import io.defcon.internal.spec.PolicyData;
import io.defcon.internal.spec.SpecData;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a new object in a deployed unit's place, when the host asks or its policy does. The
 * successor has the labels that its predecessor ended with, so what is handed over stays within one
 * label. Used on the worker unless a method says otherwise.
 */
final class Succession {
  private static final long SITE_POLL_NANOS = 10_000_000;

  private final Family family;

  /** The first spec, without its class and config, which an ended unit must not keep alive. */
  private final SpecData<Label, Tag, Privilege, Limits> deployed;

  /** What specs have granted so far. A privilege that the unit has dropped is not given again. */
  private final Set<Map.Entry<Tag, Privilege>> granted;

  private volatile PolicyData policy = PolicyData.GO_ON;

  /** The last value that was handed over, or the last snapshot that was taken or restored. */
  private volatile @Nullable Object handed;

  /** What to roll back, if the unit has opted in. */
  private volatile @Nullable Blueprint stateful;

  private volatile boolean wantsState;

  /** What the host has asked for. {@code done} runs once the start has ended, or there is none. */
  private record Request(Blueprint blueprint, Consumer<Optional<RuntimeException>> done) {
    void finish(@Nullable RuntimeException problem) {
      done.accept(Optional.ofNullable(problem));
    }
  }

  private @Nullable Blueprint again;

  /** They are served one at a time. The next to start is no longer among them. */
  private final Queue<Request> requests = new ArrayDeque<>(0);

  private final Queue<Runnable> afterwards = new ArrayDeque<>(0);
  private @Nullable Request next;
  private volatile @Nullable Holding holding;
  private @Nullable Alarm alarm;
  private long startedAt;
  private long lastWait;

  /** Any thread. */
  Succession(Family family, Blueprint first) {
    this.family = family;

    this.deployed = first.spec().copy();
    this.granted = new HashSet<>(deployed.grants);
    deployed.type = null;
    deployed.config = Map.of();
    handed = first.warm();
    adopt(first);
  }

  /** Any thread. Whether every exception fails the deployed unit. */
  boolean isStrict() {
    return policy.strict();
  }

  /** Any thread. Whether a failure leads to a restart. */
  boolean restarts() {
    return policy.backoff() != null;
  }

  /** The unit's thread. */
  void handOver(Object value) {
    handed = value;
  }

  /** Any thread. The running version, if it is stateful. */
  @Nullable Blueprint stateful() {
    return stateful;
  }

  /** The unit's thread. Whether a successor waits for the state of the unit that is stopping. */
  boolean wantsState() {
    return wantsState;
  }

  /** Any thread. Refuses a spec that asks for what a successor cannot have. */
  void check(SpecData<Label, Tag, Privilege, Limits> spec) {
    Labels now = family.root().labels();
    boolean same =
        (spec.input == null
                || spec.input.equals(requireNonNullElse(deployed.input, Label.PUBLIC))
                || spec.input.equals(now.in()))
            && (spec.output == null
                || spec.output.equals(requireNonNullElse(deployed.output, Label.PUBLIC))
                || spec.output.equals(now.out()))
            && (spec.declassified.isEmpty()
                || Set.copyOf(spec.declassified).equals(Set.copyOf(deployed.declassified)))
            && (spec.limits == null || spec.limits.equals(deployed.limits))
            && (!spec.essential || deployed.essential)
            && (spec.worker == null || spec.worker.equals(deployed.worker))
            && (spec.site == null || spec.site.equals(deployed.site));
    if (!same) {
      throw new IllegalArgumentException(
          "A replacement keeps the unit's labels, limits, worker and JVM. Leave input, output, declassify, limits, essential, worker and the child JVM out of its spec or as they were deployed, or else undeploy and deploy.");
    }
  }

  /**
   * Runs {@code done} once the successor's start has ended, or it is certain that there is none.
   */
  void replace(Blueprint blueprint, Consumer<Optional<RuntimeException>> done) {
    requests.add(new Request(blueprint, done));
    serve();
  }

  /** Any thread. The events that are held for a successor. */
  int waiting() {
    Holding held = holding;
    return held == null ? 0 : held.waiting();
  }

  /** Any thread. Whether events are being held for a successor. */
  boolean isHolding() {
    return holding != null;
  }

  /** Runs something once no replacement is under way, and nothing is held. */
  void whenSettled(Runnable action) {
    afterwards.add(action);
    serve();
  }

  private void serve() {
    while (next == null && holding == null && !requests.isEmpty()) {
      Request request = requests.remove();
      String misfit = request.blueprint.misfit(family.root().labels(), family.tenant);
      if (misfit != null) {
        family.root().denied("It was not replaced. " + misfit);
        request.finish(new IllegalArgumentException(misfit));
      } else if (family.expectSuccessor()) {
        next = request;
        endPredecessor(request.blueprint);
        return;
      } else {
        request.finish(null);
      }
    }
    if (next == null && holding == null && !afterwards.isEmpty()) {
      List<Runnable> due = List.copyOf(afterwards);
      afterwards.clear();
      family.worker().forEach(due, Runnable::run);
    }
  }

  /** A pull unit ends, and subscribes, on its own thread. The events in between are held. */
  private void endPredecessor(Blueprint successor) {
    wantsState = successor.warm() == null;
    UnitInstance old = family.root();
    PullInstance puller = old instanceof PullInstance unit && !family.isRootRetired() ? unit : null;
    if (puller != null || PullUnit.class.isAssignableFrom(successor.type())) {
      Holding held =
          new Holding(
              family.worker(),
              family.quota().count(Limit.HARD_BACKLOG),
              () ->
                  old.limitReached(
                      Limit.HARD_BACKLOG,
                      "The unit is slow to be replaced, and its successor misses an event."));
      holding = held;
      held.open(new Roster<>());
    }
    if (puller == null) {
      family.worker().forEach(List.<Runnable>of(old::stop, () -> rootEnded(old)), Runnable::run);
      return;
    }
    setAlarm(
        drainNanos(),
        () -> {
          old.limitReached(
              Limit.DRAIN_TIME,
              "The unit did not empty its mailbox in time to be replaced. The rest is dropped.");
          old.stopFromOutside();
        });
    puller.stopWhenDrained();
  }

  /** The successor has made its first subscriptions. */
  void release(Holding held) {
    if (held.equals(holding)) {
      holding = null;
      clearAlarm();
      family.worker().forEach(List.<Runnable>of(held::catchUp, this::serve), Runnable::run);
    }
  }

  /** A deployed unit has ended, and a successor is expected. */
  void rootEnded(UnitInstance old) {
    PolicyData.Backoff backoff = policy.backoff();
    Blueprint blueprint = next != null ? next.blueprint : again;
    if (old != family.root() || blueprint == null) {
      return;
    } else if (next != null || backoff == null) {
      succeed(blueprint);
      return;
    }
    long longest = RuntimeClock.nanosOf(backoff.longest());
    boolean lasted = family.worker().dispatcher().clock().nanos() - startedAt >= longest;
    lastWait =
        lasted || lastWait == 0
            ? RuntimeClock.nanosOf(backoff.first())
            : Math.min(longest, RuntimeClock.later(lastWait, lastWait));
    setAlarm(lastWait, () -> restart(blueprint));
  }

  /** The worker goes on while a new child JVM starts. A simulation's clock would not wait. */
  private void restart(Blueprint blueprint) {
    if (family.worker().dispatcher().clock().isVirtual()
        || family.placement.isPrepared(blueprint.type())) {
      succeed(blueprint);
    } else {
      setAlarm(SITE_POLL_NANOS, () -> restart(blueprint));
    }
  }

  /** The whole family is ending. */
  void abandon() {
    if (next != null) {
      next.finish(null);
    }
    requests.forEach(request -> request.finish(null));
    requests.clear();
    next = null;
    again = null;
    handed = null;
    stateful = null;
    wantsState = false;
    policy = PolicyData.GO_ON;
    clearAlarm();
    Holding held = holding;
    holding = null;
    if (held != null) {
      held.cancel();
    }
    family.tenant.post(this::serve);
  }

  private void succeed(Blueprint blueprint) {
    UnitInstance old = family.root();
    Request request = next;
    clearAlarm();
    next = null;
    wantsState = false;
    handed = blueprint.warm() == null ? handed : blueprint.warm();
    startedAt = family.worker().dispatcher().clock().nanos();
    adopt(blueprint);
    UnitInstance unit =
        blueprint.newInstance(family, old.role(), old.successorLabels(), old.entropy);
    unit.inherit(old);
    String misfit = bequeath(unit);
    family.setRoot(unit);
    unit.endow(blueprint.spec().grants.stream().filter(granted::add).toList());
    Holding held = holding;
    if (held != null) {
      unit.holding = held;
      setAlarm(drainNanos(), () -> release(held));
    }
    family
        .worker()
        .forEach(
            List.<Runnable>of(
                () -> family.worker().starts.runNow(unit::start),
                () -> started(unit, request, misfit)),
            Runnable::run);
  }

  /**
   * The unit may have lowered its label since a snapshot, having dropped a secret that is in it.
   */
  private @Nullable String bequeath(UnitInstance successor) {
    Object last = handed;
    if (!(last instanceof SavedState saved)) {
      successor.inherited = last;
      return null;
    }
    String misfit = saved.misfit(successor.labels(), family.tenant);
    successor.inherited = misfit == null ? saved.state() : null;
    if (misfit != null) {
      successor.denied("The unit starts without its state. " + misfit);
    }
    return misfit;
  }

  private void started(UnitInstance unit, @Nullable Request request, @Nullable String misfit) {
    Holding held = holding;
    if (held != null && !(unit instanceof PullInstance)) {
      family.tenant.post(() -> release(held));
    }
    if (request != null) {
      request.finish(
          misfit == null
              ? null
              : new IllegalStateException(
                  "The unit changed its label as it ended, and its successor started without state. "
                      + misfit));
    }
    family.tenant.post(this::serve);
  }

  private long drainNanos() {
    return RuntimeClock.nanosOf(family.quota().limits().time(Limit.DRAIN_TIME));
  }

  private void adopt(Blueprint blueprint) {
    policy = requireNonNullElse(blueprint.spec().policy, policy);
    again = restarts() ? blueprint.from(null) : null;
    stateful = blueprint.isStateful() ? blueprint.from(null) : null;
  }

  private void setAlarm(long nanos, Runnable action) {
    clearAlarm();
    alarm =
        new Alarm(family.tenant) {
          @Override
          public void run() {
            if (alarm == this) {
              action.run();
            }
          }
        };
    family
        .worker()
        .alarms()
        .set(alarm, RuntimeClock.later(family.worker().dispatcher().clock().nanos(), nanos));
  }

  private void clearAlarm() {
    if (alarm != null) {
      family.worker().alarms().cancel(alarm);
      alarm = null;
    }
  }
}
