package io.defcon.internal.deploy;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.apidata.PolicyData;
import io.defcon.internal.catchup.EventHold;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.pull.PullInstance;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.unit.CheckedSpec;
import io.defcon.internal.unit.RootLifecycle;
import io.defcon.internal.unit.UnitInstance;
import io.defcon.internal.unit.UnitVersion;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a new object in a deployed unit's place, when the host asks or its policy does. The
 * successor has the labels that its predecessor ended with, so what is handed over stays within one
 * label. Used on the worker unless a method says otherwise.
 */
final class UnitReplacer implements RootLifecycle, EventHold.Owner {

  private final DeployedFamily family;
  final DeployedSpec deployed;

  private volatile UnitVersion version;

  /** The last value that was handed over, or the last snapshot that was taken or restored. */
  private volatile @Nullable Object handed;

  /** Whether the deployed unit is being replaced, and whether its successor wants its state. */
  private volatile boolean leaving;

  private volatile boolean wantsState;

  /** What the host has asked for. {@code done} runs once the start has ended, or there is none. */
  private record Request(CheckedSpec checked, Consumer<Optional<RuntimeException>> done) {
    void finish(@Nullable RuntimeException problem) {
      done.accept(Optional.ofNullable(problem));
    }
  }

  /** They are served one at a time. The next to start is no longer among them. */
  private final Queue<Request> requests = new ArrayDeque<>(0);

  private final Queue<Runnable> afterwards = new ArrayDeque<>(0);
  private @Nullable Request next;
  private volatile @Nullable EventHold eventHold;
  private final Deadline deadline;
  private final Restarts restarts;
  private volatile @Nullable Fallback fallback;

  /** Any thread. */
  UnitReplacer(DeployedFamily family, CheckedSpec first) {
    this.family = family;
    this.deadline = new Deadline(family.tenant);
    this.restarts = new Restarts(family, this::succeed);

    this.deployed = new DeployedSpec(first);
    handed = first.warm();
    version = UnitVersion.NONE.then(first, family.placement);
  }

  @Override
  public boolean isStrict() {
    return version.policy().strict() && !leaving;
  }

  @Override
  public boolean restarts() {
    return version.policy().backoff() != null;
  }

  @Override
  public void handOver(Object value) {
    handed = value;
  }

  @Override
  public @Nullable CheckedSpec stateful() {
    return version.stateful();
  }

  @Override
  public boolean wantsState() {
    return wantsState;
  }

  /**
   * Runs {@code done} once the successor's start has ended, or it is certain that there is none.
   */
  void replace(CheckedSpec checked, Consumer<Optional<RuntimeException>> done) {
    requests.add(new Request(checked, done));
    serve();
  }

  /** Any thread. The events that are held for a successor, if any are. */
  @Nullable Backlog held() {
    EventHold held = eventHold;
    return held == null ? null : held.backlog();
  }

  @Override
  public void dropped(Tag tag, Privilege privilege) {
    Fallback back = fallback;
    if (back != null) {
      back.dropped(tag, privilege);
    }
  }

  /** Runs something once no replacement is under way, and no unit is catching up. */
  void whenSettled(Runnable action) {
    afterwards.add(action);
    serve();
  }

  private void serve() {
    while (isSettled() && !requests.isEmpty()) {
      Request request = requests.remove();
      String misfit = request.checked.misfit(family.root().labels(), family.tenant);
      if (misfit != null) {
        family.root().denied("It was not replaced. " + misfit);
        request.finish(new IllegalArgumentException(misfit));
      } else if (family.expectSuccessor()) {
        next = request;
        endPredecessor(request.checked);
        return;
      } else {
        request.finish(null);
      }
    }
    if (isSettled() && !afterwards.isEmpty()) {
      List<Runnable> due = List.copyOf(afterwards);
      afterwards.clear();
      family.worker().forEach(due, Runnable::run);
    }
  }

  private boolean isSettled() {
    return next == null && (eventHold == null || restarts.isWaiting());
  }

  /** A pull unit ends, and subscribes, on its own thread. The events in between are held. */
  private void endPredecessor(CheckedSpec successor) {
    leaving = true;
    wantsState = successor.warm() == null;
    UnitInstance old = family.root();
    PullInstance puller = old instanceof PullInstance unit && !family.isRootRetired() ? unit : null;
    if (old instanceof PullInstance || successor.pulls()) {
      hold(old);
    }
    if (old instanceof PullInstance && puller == null) {
      keepEventsFor(old); // Its own thread may have only just asked for that.
    }
    if (puller != null) {
      // What it has not got to by then is the successor's.
      deadline.set(family.quota.nanos(Limit.DRAIN_TIME), old::stopFromOutside);
      puller.stopWhenDrained();
    } else if (old.hasStarted() && !old.hasEnded()) {
      family.worker().inTurn(old::runOnStop, () -> succeed(successor));
    } else {
      family.worker().inTurn(old::stop, () -> rootEnded(old));
    }
  }

  private EventHold hold(UnitInstance old) {
    EventHold held = eventHold;
    if (held == null) {
      held = new EventHold(family.tenant, old.in(), this);
      eventHold = held;
    }
    return held;
  }

  /** A deployed unit has just ended, and a successor is expected. */
  void keepEventsFor(UnitInstance old) {
    List<EventParts> unread = old.takeUnread();
    if (old instanceof PullInstance puller && puller.cutOff) {
      old.lostByFailure(unread.size());
      unread = List.of();
    }
    if (old == family.root() && !family.isEnding() && (next == null || eventHold != null)) {
      EventHold held = hold(old);
      held.pause();
      if (next == null && old.hasStarted() && old.subscriptions.size() > 0) {
        held.expect(old.subscriptions.members(), old.in());
      }
      held.putBack(unread);
      EventParts fatal = old.failure() == null ? null : old.stateInHand();
      if (fatal != null) {
        held.forget(List.of(fatal)); // Or each successor would fail on its replay.
      }
    }
    old.cancelOwned();
  }

  /** A deployed unit has ended, and nothing is to be started after it. */
  void endedAlone(UnitInstance old) {
    int unread = old.takeUnread().size();
    if (old.failure() != null) {
      old.lostByFailure(unread);
    }
    if (old == family.root() && fallback == null && next == null) {
      version = version.ended();
      stopHolding();
    }
  }

  private void stopHolding() {
    EventHold held = eventHold;
    if (held != null) {
      held.close("It ended before it had caught up with them.");
      caughtUp();
    }
  }

  @Override
  public void release(UnitInstance unit) {
    EventHold held = eventHold;
    if (held != null && unit == family.root() && !unit.hasEnded() && next == null) {
      deadline.clear();
      held.catchUp(unit instanceof PullInstance);
    }
  }

  @Override
  public void caughtUp() {
    eventHold = null;
    family.tenant.post(this::serve);
  }

  @Override
  public void owed() {
    if (family.home.dispatcher().urgency.isOn()) {
      skipRestartWait();
    }
  }

  /** A deployed unit has ended, and a successor is expected. */
  void rootEnded(UnitInstance old) {
    PolicyData.Backoff policy = version.policy().backoff();
    CheckedSpec again = version.again();
    if (old != family.root()) {
      return;
    } else if (next != null) {
      succeed(next.checked);
    } else if (policy != null && again != null) {
      if (!restarts.failed(policy, again, old.deliveries)) {
        hold(old).cutOff("It fails again and again without handling an event. Mend or replace it.");
      }
      owed();
      serve();
    }
  }

  /** Any thread. Something is stopping, so a unit that is owed events restarts now. */
  void skipRestartWait() {
    if (eventHold != null) {
      family.tenant.post(
          () -> {
            EventHold held = eventHold;
            if (next == null && held != null && held.isOwed()) {
              restarts.skipWait();
            }
          });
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
    handed = null;
    version = UnitVersion.NONE;
    leaving = false;
    wantsState = false;
    restarts.reset();
    deadline.clear();
    stopHolding();
    family.tenant.post(this::serve);
  }

  private void succeed(CheckedSpec checked) {
    UnitInstance old = family.root();
    Request request = next;
    next = null;
    UnitInstance unit = newRoot(checked, old.successorLabels());
    List<Map.Entry<Tag, Privilege>> grants = deployed.newGrants(checked);
    boolean canGoBack = request != null && (!old.hasEnded() || version.again() != null);
    fallback = canGoBack ? new Fallback(old, version, handed, unit, grants) : null;
    handed = checked.warm() == null ? handed : checked.warm();
    version = version.then(checked, family.placement);
    start(unit, grants, request);
  }

  private UnitInstance newRoot(CheckedSpec checked, Labels labels) {
    UnitInstance old = family.root();
    UnitInstance unit = family.newInstance(old.role(), checked, labels, old.entropy);
    unit.inherit(old);
    return unit;
  }

  private void start(
      UnitInstance unit, List<Map.Entry<Tag, Privilege>> grants, @Nullable Request request) {
    Fallback back = fallback;
    deadline.clear();
    leaving = false;
    wantsState = false;
    restarts.reset();
    String misfit = giveState(unit);
    family.setRoot(unit, back == null ? null : back.unit);
    unit.grantAtStart(grants);
    unit.eventHold = eventHold;
    if (eventHold != null) {
      deadline.set(family.quota.nanos(Limit.DRAIN_TIME), () -> release(unit));
    }
    family
        .worker()
        .inTurn(
            () -> family.worker().starts.runNow(unit::start), () -> started(unit, request, misfit));
  }

  /**
   * The unit may have lowered its label since a snapshot, having dropped a secret that is in it.
   */
  private @Nullable String giveState(UnitInstance successor) {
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
    Fallback back = fallback;
    fallback = null;
    family.tenant.post(this::serve);
    if (back != null && request != null && !unit.hasStarted()) {
      String message =
          "The new version failed in its start, so the old one goes on. Mend it, and replace again.";
      family
          .worker()
          .inTurn(
              () -> goBack(back, unit),
              () -> request.finish(new IllegalStateException(message, unit.failure())));
      return;
    } else if (back != null) {
      back.unit.dismiss();
      endTrial(unit);
    }
    if (eventHold != null && !(unit instanceof PullInstance)) {
      family.tenant.post(() -> release(unit));
    }
    if (request != null) {
      request.finish(
          misfit == null
              ? null
              : new IllegalStateException(
                  "The unit changed its label as it ended, and its successor started without state. "
                      + misfit));
    }
  }

  private void endTrial(UnitInstance unit) {
    if (family.isRootRetired()) {
      endedAlone(unit);
    }
    family.forgetPredecessor();
  }

  /** The old object goes on if it can. A pull unit has left its {@code run}, and starts again. */
  private void goBack(Fallback back, UnitInstance failed) {
    Labels labels = back.labelsAfter(failed);
    EventHold held = eventHold;
    version = back.version;
    handed = back.handed;
    deployed.forget(back.grants);
    CheckedSpec anew = version.again();
    if (anew != null && !family.placement.isPrepared(anew.type())) {
      back.unit.dismiss(); // The new version has taken their child JVM with it.
    }
    if (back.unit.hasEnded()) {
      if (held != null) {
        held.pause();
      }
      UnitInstance again = newRoot(requireNonNull(anew), labels);
      back.restorePrivileges(again);
      start(again, List.of(), null);
      return;
    }
    deadline.clear();
    stopHolding();
    family.setRoot(back.unit, null);
    back.unit.resumeAt(labels);
    back.restorePrivileges(back.unit);
    if (back.unit.isStopRequested()) {
      back.unit.dismiss();
    }
  }
}
