package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.Scheduled;
import io.defcon.Task;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.host.Listener;
import io.defcon.host.UnitHandle.State;
import io.defcon.host.UnitInfo;
import io.defcon.internal.dispatch.Cause;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.flow.Warden;
import io.defcon.internal.index.Reader;
import io.defcon.internal.report.Inert;
import io.defcon.internal.report.Snapshot;
import io.defcon.internal.ring.Roster;
import io.defcon.internal.spi.Compartment;
import io.defcon.internal.spi.GivenUp;
import io.defcon.internal.spi.Overrun;
import io.defcon.internal.spi.Slot;
import io.defcon.internal.spi.Stop;
import io.defcon.internal.spi.Text;
import io.defcon.internal.spi.UnitLoader;
import io.defcon.internal.spi.UnitThread;
import java.time.Instant;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One unit, as the runtime sees it: its labels, what it holds, and the boundary that each of its
 * callbacks crosses. Used on the unit's own thread unless a method says otherwise.
 */
class Cell extends Compartment implements Warden {
  final Family family;
  final Worker worker;
  final Role role;
  final Principal principal;

  final Reader reader;
  final Entropy entropy;
  final Roster<Receiver> subscriptions = new Roster<>();
  final Roster<Scheduled> timers = new Roster<>();
  private final Quota quota;
  private final boolean sandboxed;

  /** Each is dropped when it is no longer needed, so that an ended unit keeps no class alive. */
  private @Nullable Class<?> type;

  private @Nullable Unit unit;
  Map<String, Object> config;

  private volatile State state = State.STARTING;
  private volatile @Nullable Throwable failure;
  private volatile boolean stopRequested;
  private volatile boolean started;
  private boolean inCallback;
  private StackTraceElement @Nullable [] stoppedAt;
  Roster<Cell>.@Nullable Seat seat;

  int publishedInCallback;
  long deliveries;
  long published;
  long exceptions;

  Cell(
      Family family,
      Role role,
      Blueprint blueprint,
      Principal.Kind kind,
      Labels labels,
      Entropy entropy) {
    this.family = family;
    this.worker = family.worker();
    this.role = role;
    this.entropy = entropy;
    this.type = blueprint.type();
    this.config = blueprint.spec().config;
    this.loader = blueprint.type().getClassLoader() instanceof UnitLoader jar ? jar : null;
    this.sandboxed = loader != null;
    this.reader = new Reader(labels.in());
    this.principal = new Principal(kind, labels, family.quota(), this);
    this.quota = family.quota();
    blueprint.spec().grants.forEach(grant -> principal.grant(grant.getKey(), grant.getValue()));
  }

  /** Constructs the unit and runs {@code start}. On the worker. */
  final void start() {
    Class<?> unitClass = type;
    if (unitClass == null || hasEnded()) {
      return;
    }
    type = null;
    enter();
    try {
      unit = Catalog.construct(unitClass);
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
        state = State.RUNNING;
      }
    }
  }

  UnitContext newContext() {
    return new Context(this);
  }

  void afterStart() {
    stopIfAsked();
  }

  /** Hands over an event as one callback. */
  void deliver(EventHandler handler, Handle event) {
    enter();
    handle(handler, event);
    leave();
    stopIfAsked();
  }

  /** Runs a timer that has fallen due as one callback. On the worker. */
  void fire(UnitTimer timer) {
    worker.resume(timer.cause());
    enter();
    run(timer::runTask);
    leave();
    stopIfAsked();
  }

  final void handle(EventHandler handler, Handle event) {
    deliveries++;
    try {
      handler.onEvent(event);
      release(event);
    } catch (Throwable e) {
      event.abandon();
      threw(e, false);
    }
  }

  final void run(Task task) {
    try {
      task.run();
    } catch (Throwable e) {
      threw(e, false);
    }
  }

  final void release(Handle event) {
    if (isSilenced()) {
      event.abandon();
      return;
    }
    int revision = event.release();
    if (revision > 0) {
      worker.release(event.history(), revision, role, cause());
    }
  }

  final void enter() {
    inCallback = true;
    publishedInCallback = 0;
    if (sandboxed) {
      Slot slot = UnitThread.slot();
      slot.current = this;
      slot.framesLeft = quota.count(Limit.CALLBACK_FRAMES);
      worker.dispatcher().watchdog().begin(slot, allowance(Overrun.MEMORY));
    }
  }

  /** Throws {@link GivenUp} on a thread that has been replaced. */
  final void leave() {
    if (!sandboxed) {
      inCallback = false;
      return;
    }
    Slot slot = UnitThread.slot();
    slot.end();
    slot.current = null;
    slot.framesLeft = 0;
    inCallback = false;
    flushSandbox();
    failIfOverrun(stoppedAt, "");
    if (hasEnded()) {
      clearSandboxState();
    }
  }

  /** Starts the limits afresh, within a callback that {@link #enter} began. */
  final void startMeter() {
    publishedInCallback = 0;
    if (sandboxed) {
      worker.dispatcher().watchdog().begin(UnitThread.slot(), allowance(Overrun.MEMORY));
    }
  }

  /** Undoes {@link #startMeter}. */
  final void stopMeter() {
    if (sandboxed) {
      UnitThread.slot().end();
      flushSandbox();
      failIfOverrun(stoppedAt, "");
    }
  }

  private void failIfOverrun(StackTraceElement @Nullable [] where, String remark) {
    Overrun overrun = overrun();
    if (overrun != null && !hasEnded()) {
      String message = Overruns.describe(overrun, quota) + remark;
      limitReached(Overruns.limit(overrun), message);
      fail(Overruns.failure(message, where));
    }
  }

  @Override
  public final long allowance(Overrun of) {
    return Overruns.allowance(of, quota);
  }

  @Override
  public void stuck(Slot slot, long cutOff) {
    if (!worker.canChangeThread()) {
      limitReached(
          Overruns.limit(requireNonNull(overrun())),
          "The unit is stuck in one call, which the simulation's one thread must wait for.");
    } else if (slot.giveUp(cutOff)) {
      worker.replace(slot.thread, () -> failAsStuck(slot.thread));
    }
  }

  final void failAsStuck(Thread thread) {
    inCallback = false;
    failIfOverrun(
        thread.getStackTrace(),
        " It was stuck in one call, so its thread was given up and runs until that returns.");
    family.threadGivenUp();
  }

  private void flushSandbox() {
    Runnable pending = afterCallback;
    if (pending != null) {
      afterCallback = null;
      pending.run();
    }
  }

  /** What led to the callback that is running. */
  @Nullable Cause cause() {
    return worker.isCurrent() ? worker.cause() : null;
  }

  /** Whether the caller may use the unit's context. Any thread. */
  boolean isOwnThread() {
    return worker.isCurrent() || worker.isPaused();
  }

  /** Whether the unit may start a class that it names. */
  final boolean mayName(Class<?> child) {
    return !sandboxed
        || (unit != null && unit.getClass().getClassLoader() == child.getClassLoader());
  }

  /** The unit asks to stop. */
  final void requestStop() {
    stopRequested = true;
    if (!inCallback) {
      worker.post(this::stopFromOutside);
    }
  }

  final void markStopRequested() {
    stopRequested = true;
  }

  /** Stops the unit between two callbacks. On the worker. */
  void stopFromOutside() {
    stop();
  }

  private void stopIfAsked() {
    if (stopRequested) {
      stop();
    }
  }

  /** Runs {@code onStop} and ends the unit. */
  final void stop() {
    Unit stopping = unit;
    if (stopping != null && !hasEnded()) {
      enter();
      run(stopping::onStop);
      leave();
    }
    if (markEnded(null)) {
      retire();
    }
  }

  /** Ends the unit without {@code onStop}. Takes a cause that holds nothing of the unit's. */
  final void fail(Throwable cause) {
    if (markEnded(cause)) {
      family.reportFailure(this, cause);
      retire();
    }
  }

  private boolean markEnded(@Nullable Throwable cause) {
    synchronized (subscriptions) {
      if (hasEnded()) {
        return false;
      }
      failure = cause;
      state = cause == null ? State.STOPPED : State.FAILED;
      return true;
    }
  }

  /** Frees all that the unit held. Runs once. */
  void retire() {
    cancelHoldings();
    principal.end();
    type = null;
    unit = null;
    config = Map.of();
    if (!inCallback) {
      clearSandboxState();
    }
    family.retire(this);
  }

  final void cancelHoldings() {
    subscriptions.members().forEach(Receiver::cancel);
    timers.members().forEach(Scheduled::cancel);
  }

  /** Call it inside the callback, since describing an exception can run the unit's code. */
  final void threw(Throwable thrown, boolean fatal) {
    if (sandboxed && (thrown instanceof StackOverflowError || thrown instanceof OutOfMemoryError)) {
      markOverrun(thrown instanceof StackOverflowError ? Overrun.STACK : Overrun.MEMORY);
    }
    if (overrun() != null) {
      // Any other class could override the call.
      stoppedAt =
          thrown.getClass() == Stop.class || thrown.getClass().getClassLoader() == null
              ? thrown.getStackTrace()
              : null;
      return;
    }
    exceptions++;
    Throwable cause = sandboxed ? Inert.copyOf(thrown) : thrown;
    if (overrun() != null) {
      return;
    }
    // A VirtualMachineError can strike anywhere, so the unit's state is no longer to be relied on.
    if (fatal || thrown instanceof VirtualMachineError) {
      fail(cause);
    } else {
      report("exception", (listener, info) -> listener.onException(info, cause));
    }
  }

  /** Reads fields from both ends of this object. */
  final int touch() {
    return statics.length + (seat == null ? 0 : 1) + (int) deliveries;
  }

  final Unit unit() {
    return requireNonNull(unit);
  }

  final State state() {
    return state;
  }

  final @Nullable Throwable failure() {
    return failure;
  }

  final boolean hasStarted() {
    return started;
  }

  final boolean isStopRequested() {
    return stopRequested;
  }

  final boolean hasEnded() {
    State now = state;
    return now == State.STOPPED || now == State.FAILED;
  }

  /** Whether its calls have no effect any more. */
  final boolean isSilenced() {
    return hasEnded() || overrun() != null;
  }

  /** Any thread. */
  final UnitInfo info() {
    Labels labels = principal.labels();
    return new Snapshot(family.name(), role.name(), labels.in(), labels.out());
  }

  private void report(Object kind, BiConsumer<Listener, UnitInfo> report) {
    reserveStack();
    UnitInfo info = info();
    family.reports().send(info, kind, listener -> report.accept(listener, info));
  }

  @Override
  public final void log(String line) {
    String text = Text.clip(String.valueOf(line));
    report("log", (listener, info) -> listener.onLog(info, text));
  }

  @Override
  public final void denied(String message) {
    report("denial", (listener, info) -> listener.onDenial(info, message));
  }

  @Override
  public final void limitReached(Limit limit, String effect) {
    report(limit, (listener, info) -> listener.onLimit(info, limit, effect));
  }

  @Override
  public final Instant now() {
    return worker.dispatcher().clock().now();
  }

  @Override
  public final long nanoTime() {
    return worker.dispatcher().clock().nanos();
  }

  @Override
  public final long nextSeed() {
    return entropy.nextLong();
  }
}
