package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.host.Auditor;
import io.defcon.host.UnitHandle.State;
import io.defcon.internal.catchup.EventHold;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.memory.MemoryEstimate;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.sandbox.UnitThread;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One unit, as the runtime sees it: its labels, what it holds, and its life from start to end. Used
 * on the unit's own thread unless a method says otherwise.
 */
public class UnitInstance extends FamilyMember {

  public final MemberList<Receiver> subscriptions = new MemberList<>();
  final MemberList<UnitTimer> timers = new MemberList<>();

  /** Each is dropped when it is no longer needed, so that an ended unit keeps no class alive. */
  private @Nullable Class<?> type;

  private @Nullable Unit unit;
  Map<String, Object> config;
  public @Nullable Object inherited;

  private volatile @Nullable Throwable failure;
  private volatile boolean started;
  public MemberList<UnitInstance>.@Nullable Membership membership;

  /** What a successor's new subscriptions catch up from, until it has made its first ones. */
  public volatile @Nullable EventHold eventHold;

  /** The handle that the running handler has changed, if any. */
  private @Nullable ReceivedEvent changed;

  public long exceptions;

  public UnitInstance(
      Family family,
      SenderRole role,
      CheckedSpec checked,
      Kind kind,
      Labels labels,
      Entropy entropy) {
    super(kind, labels, family, role, checked.type(), entropy);

    this.type = checked.type();
    this.config = checked.spec().config;

    SavedState warm = checked.warm();
    this.inherited = warm != null && warm.misfit(labels, null) == null ? warm.state() : null;
  }

  /** Gives it its first privileges, once it is certain to be started. */
  public final void grantAtStart(List<Map.Entry<Tag, Privilege>> grants) {
    audit(Auditor.Kind.STARTED, null, requireNonNull(type).getName());
    grants.forEach(grant -> grant(grant.getKey(), grant.getValue()));
  }

  /** Whether it is a deployed unit, or was one. */
  public final boolean isRoot() {
    return membership == null;
  }

  /** Constructs the unit and runs {@code start}. On the worker. */
  public final void start() {
    Class<?> unitClass = type;
    if (unitClass == null || hasEnded()) {
      return;
    }
    type = null;
    moveTo(tenant.worker()); // A pull unit may have made it while the family was being moved.
    enter();
    try {
      unit = family.placement.newUnit(unitClass, this);
      unit.start(newContext());
      markStarted();
    } catch (Throwable e) {
      threw(e, true);
    }
    leave();
    if (!hasEnded()) {
      afterStart();
    }
  }

  private void markStarted() {
    synchronized (subscriptions) {
      if (!isSilenced()) {
        started = true;
      }
    }
  }

  protected UnitContext newContext() {
    return new InstanceContext(this);
  }

  protected void afterStart() {
    stopIfAsked();
  }

  @Override
  public void deliver(EventHandler handler, ReceivedEvent event) {
    enter();
    handle(handler, event);
    leave();
    stopIfAsked();
    worker.load.check();
  }

  @Override
  protected void changing(ReceivedEvent event) {
    changed = event;
    worker.signal(); // So that the end of the handler releases it.
  }

  @Override
  protected final void handlerThrew(Throwable thrown) {
    inCallback = true;
    if (changed != null) {
      changed.abandon();
    }
    threw(thrown, false);
  }

  @Override
  protected final void finishDelivery() {
    leave();
    if (changed != null) {
      release(changed);
    }
    stopIfAsked();
    worker.load.check();
  }

  /** Runs a timer that has fallen due as one callback. On the worker. */
  protected void fire(UnitTimer timer) {
    worker.resume(timer.cause());
    enter();
    run(timer::runTask);
    leave();
    stopIfAsked();
  }

  /** Asks for the unit's state, as one callback. On the worker. */
  public void snapshot(Consumer<Optional<SavedState>> answer) {
    answer.accept(saveAsCallback());
    stopIfAsked();
  }

  private Optional<SavedState> saveAsCallback() {
    if (hasEnded() || unit == null || family.lifecycle().stateful() == null) {
      return Optional.empty();
    }
    enter();
    Optional<SavedState> saved = UnitInspector.save(this);
    leave();
    return saved;
  }

  /** Adds what it keeps, as one callback. On the worker. */
  public void weigh(MemoryEstimate all, BooleanSupplier goOn) {
    if (sandboxed && started && !hasEnded() && !all.isStopped()) {
      enter();
      UnitInspector.addKept(this, all, goOn);
      leave();
      stopIfAsked();
    }
  }

  /** What it keeps, if that is weighed apart from the rest of its family. Any thread. */
  public long keptApart() {
    return 0;
  }

  /** The unit's own code that one of its subscriptions keeps alive. */
  protected @Nullable EventHandler handlerOf(Receiver subscription) {
    return subscription.handler();
  }

  /**
   * The worker. Whether new events are kept for its successor, while it takes those that it has.
   */
  protected boolean isDraining() {
    return false;
  }

  /** Its object, unless it has ended or has yet to start. */
  final @Nullable Unit object() {
    return unit;
  }

  protected final void handle(EventHandler handler, ReceivedEvent event) {
    deliveries++;
    try {
      handler.onEvent(event);
      release(event);
    } catch (Throwable e) {
      changed = null;
      event.abandon();
      threw(e, false);
    }
  }

  protected final void run(Task task) {
    try {
      task.run();
    } catch (Throwable e) {
      threw(e, false);
    }
  }

  protected final void release(ReceivedEvent event) {
    changed = event == changed ? null : changed;
    if (!event.isChanged() || isSilenced()) {
      event.abandon();
    } else {
      merge(event);
    }
  }

  private void merge(ReceivedEvent event) {
    EventParts state = event.release();
    if (state != null) {
      worker.outbox.release(state, role(), cause());
    }
  }

  /** Sends an event that it has published. */
  protected void send(Envelope event) {
    worker.outbox.publish(event);
  }

  /** What led to the callback that is running. */
  protected @Nullable CauseChain cause() {
    return worker.isCurrent() ? worker.cause() : null;
  }

  /** Whether the caller may use the unit's context. Any thread. */
  public boolean isOwnThread() {
    return worker.isCurrent() || worker.isPaused();
  }

  /** Whether the unit may start a class that it names. */
  final boolean mayName(Class<?> child) {
    ClassLoader own =
        unit == null || unit instanceof StandIn
            ? compartment.loader
            : unit.getClass().getClassLoader();
    return !sandboxed || (own != null && own == child.getClassLoader());
  }

  /** The unit asks to stop. */
  final void requestStop() {
    markStopRequested();
    UnitThread.slot().signal();
    if (!inCallback) {
      // The caller may be in no callback of this unit's. If it is, this finds the unit ended.
      tenant.post(this::stopFromOutside);
    }
  }

  /** Stops the unit between two callbacks. On the worker. */
  public void stopFromOutside() {
    stop();
  }

  private void stopIfAsked() {
    if (isStopRequested()) {
      stop();
    }
  }

  /** Runs {@code onStop} and ends the unit. */
  public final void stop() {
    runOnStop();
    dismiss();
  }

  /** Runs {@code onStop}, after the snapshot that a successor wants. It could still go on. */
  public final void runOnStop() {
    Unit stopping = unit;
    if (isRoot() && family.lifecycle().wantsState()) {
      saveAsCallback();
    }
    if (stopping != null && !hasEnded()) {
      enter();
      run(stopping::onStop);
      leave();
    }
  }

  /** Ends the unit, whose {@code onStop} has run. */
  public final void dismiss() {
    if (endWith(null)) {
      retire();
    }
  }

  @Override
  public final void fail(Throwable cause) {
    if (endWith(cause)) {
      reportFailure(cause, isRoot() && !family.lifecycle().restarts());
      retire();
    }
  }

  private boolean endWith(@Nullable Throwable cause) {
    synchronized (subscriptions) {
      if (hasEnded()) {
        return false;
      }
      failure = cause;
      markEnded();
      return true;
    }
  }

  /** Frees all that the unit held. Runs once. */
  protected void retire() {
    if (isRoot()) {
      eventHold = null;
      bequeath(); // Its family cancels its holdings, once a successor's events are taken care of.
    } else {
      cancelOwned();
      end();
    }
    if (unit instanceof StandIn remote) {
      remote.end();
    }
    type = null;
    unit = null;
    config = Map.of();
    inherited = null;
    if (!inCallback) {
      leaveSandbox();
    }
    family.retire(this);
  }

  /** Any thread. Its later subscriptions get only later events. */
  protected final void stopCatchingUp() {
    if (eventHold != null) {
      eventHold = null;
      tenant.post(() -> family.lifecycle().release(this));
    }
  }

  /** Once it has ended, on the worker. The events that it was given and did not get to. */
  public List<EventParts> takeUnread() {
    return List.of();
  }

  /** As it ends, on the worker. The event that it was handling, if any. */
  public @Nullable EventParts stateInHand() {
    return worker.stateInHand();
  }

  public final void cancelOwned() {
    for (Receiver next; (next = subscriptions.poll()) != null; ) {
      next.cancel();
    }
    for (UnitTimer next; (next = timers.poll()) != null; ) {
      next.cancel();
    }
  }

  @Override
  final void noteException(Throwable cause, boolean fatal) {
    exceptions++;
    if (fatal || (isRoot() && !isStopRequested() && family.lifecycle().isStrict())) {
      fail(cause);
    } else {
      report("exception", (listener, info) -> listener.onException(info, cause));
    }
  }

  protected final Unit unit() {
    return requireNonNull(unit);
  }

  public final State state() {
    if (ended) {
      return failure == null ? State.STOPPED : State.FAILED;
    }
    return started ? State.RUNNING : State.STARTING;
  }

  public final @Nullable Throwable failure() {
    return failure;
  }

  public final boolean hasStarted() {
    return started;
  }
}
