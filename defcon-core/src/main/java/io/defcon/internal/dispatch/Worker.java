package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Tag;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.IndexNode;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.ReleaseMessage;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.message.TenantTask;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.ControlQueue;
import io.defcon.internal.queue.ResumableLoops;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartments;
import io.defcon.internal.sandbox.ThreadGivenUp;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.timer.Alarm;
import io.defcon.internal.timer.Alarms;
import io.defcon.internal.watchdog.Watchdog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Owns a share of the units, with their subscriptions and timers, and runs their callbacks.
 *
 * <p>An event goes to every worker that could want it, which matches it when it takes it and calls
 * the handlers directly: there is no lock, no copy, and no mailbox for each unit. What its own
 * units publish goes on a plain queue; what other threads send comes through an inbox. A driver
 * decides which thread does this, and that is all the difference between a simulation and a
 * threaded runtime.
 *
 * <p>Methods are for the worker's own thread unless they say otherwise.
 */
public final class Worker {

  /** Any thread. */
  public final Watchdog watchdog;

  /** The numbers of its sandboxed units. */
  public final Compartments compartments = new Compartments();

  /** When its units start. */
  public final UnitStarts starts = new UnitStarts(this);

  /** The retained events. */
  public final Retention retention = new Retention(this);

  /** Where its units' events go. */
  public final WorkerOutbox outbox;

  /** What runs it. */
  public final WorkerThread threads;

  /** What waits for it. */
  public final WorkerLoad load;

  /** Whose are the host's own subscriptions here. They are never moved. */
  public final Tenant host;

  /** Null unless this is a side worker, which runs one tenant of that. */
  public final @Nullable Worker home;

  /** Null unless it is a child JVM's. */
  final @Nullable ChildJvmTenants jvmTenants;

  final Relocation relocation;
  private final FairShare fairShare = new FairShare(this);

  private final Dispatcher dispatcher;
  final int id;

  private final WorkerInput input;
  private final ControlQueue controls;
  private final WorkQueue workQueue;

  private final Index index;
  private final RoundRunner rounds;

  /** Only a worker of another JVM's units has one. */
  private final @Nullable BatchPlanner planner;

  private final Alarms alarms = new Alarms();

  private final Consumer<Runnable> guarded = this::runGuarded;

  private volatile boolean screening;

  /** Whether each event takes the longer way, which traces its answers and relays it. */
  private boolean careful;

  private volatile @Nullable Thread thread;

  // What a callback interrupts is kept here and not on the stack, so that a new thread can go on
  // with it.

  /** An item that has been taken, and is to be taken again if its thread is given up. */
  private @Nullable Object held;

  private boolean inTask;

  private final ResumableLoops loops = new ResumableLoops(this::isCurrent);

  Worker(Dispatcher dispatcher, int id, boolean batches, @Nullable Worker home) {
    int softLimit = dispatcher.quota().count(Limit.SOFT_BACKLOG);
    this.dispatcher = dispatcher;
    this.id = id;
    this.watchdog = dispatcher.watchdog();

    this.home = home;
    this.threads = new WorkerThread(this, "worker-" + id + (home == null ? "" : "-side"));
    this.host = Tenant.ofHost(this);
    this.relocation = new Relocation(this, dispatcher);
    this.input = new WorkerInput(dispatcher.newBacklog(Integer.MAX_VALUE, dispatcher.quota()));
    this.index = input.index;
    this.rounds = new RoundRunner(index, relocation, dispatcher);

    this.planner = batches ? new BatchPlanner(index) : null;
    this.controls = input.controls;
    this.workQueue = new WorkQueue(input.inbox, dispatcher.clock().isVirtual(), softLimit);

    this.load = new WorkerLoad(dispatcher, input, workQueue.own);
    this.outbox = new WorkerOutbox(this, id, workQueue.own);
    this.screening = dispatcher.isDropping();
    this.jvmTenants = batches ? new ChildJvmTenants() : null;
    if (batches) {
      host.attach(jvmTenants);
      input.dedicated = new DedicatedBacklog(host, this);
    }
  }

  /** Any thread. */
  public Dispatcher dispatcher() {
    return dispatcher;
  }

  /** The subscriptions. */
  public Index index() {
    return index;
  }

  /** The timers. */
  public Alarms alarms() {
    return alarms;
  }

  /** Any thread. Whether the caller is this worker. */
  public boolean isCurrent() {
    return thread == Thread.currentThread();
  }

  /** Any thread. Whether this is the worker of a simulation that nobody is running. */
  public boolean isPaused() {
    return thread == null && dispatcher.clock().isVirtual();
  }

  /** Makes the calling thread this worker, while the one that was waits for it. */
  public void occupy() {
    CallbackSlot own = UnitThread.slot();
    own.use(compartments);
    own.supervisor = fairShare;
    rounds.slot = own;
    setThread(Thread.currentThread());
  }

  @Nullable Thread thread() {
    return thread;
  }

  void setThread(@Nullable Thread own) {
    thread = own;
    outbox.update();
  }

  /** Leaves a simulation's worker without a thread. */
  public void vacate() {

    setThread(null);
    rounds.slot = null;
    UnitThread.slot().supervisor = null;
  }

  /**
   * Any thread. Takes a subscription out of the index, and calls its handler no more from now on.
   */
  void remove(Receiver receiver) {
    if (isCurrent()) {
      index.remove(receiver);
    } else {
      receiver.tenant.post(rounds.removal(receiver));
    }
  }

  /** Any thread. Has the end of the running callback look for work to do. */
  public void signal() {
    rounds.signal();
  }

  /** Any thread. Whether a tenant of it can be moved aside. */
  boolean canShed() {
    return threads.canChange() && planner == null && home == null;
  }

  /** Whether nothing but its round, or one task, has to go on after the running callback. */
  boolean isInPlainCallback() {
    return loops.isEmpty() && !retention.isReplaying();
  }

  /** Any thread. Whether its thread is waiting for work. */
  boolean isResting() {
    return input.phase.get() % 2 == 0;
  }

  /** The items that wait, for a look that takes nothing out. */
  List<Object> waiting() {
    List<Object> items = new ArrayList<>(workQueue.own);
    items.addAll(input.inbox.waiting());
    if (held != null) {
      items.add(held);
    }
    return items;
  }

  MessageRound round() {
    return rounds.round;
  }

  /** On a new thread. Runs {@code first}, and then finishes what the last one was in. */
  void takeOver(Runnable first) {
    controls.recover();
    retention.recover();
    if (held != null) {
      workQueue.own.addFirst(held);
      held = null;
    }
    runGuarded(first);
    while (!loops.isEmpty()) {
      runGuarded(loops::finishInnermost);
    }
    if (rounds.round.isRunning()) {
      runGuarded(rounds::finish);
    }
    endTask();
  }

  /** A loop over callbacks, which goes on with the next item if one of them gets stuck. */
  public <T> void forEach(List<T> items, Consumer<T> action) {
    loops.forEach(items, action);
  }

  /** The same for a run of steps. */
  public void inTurn(Runnable... steps) {
    loops.forEach(List.of(steps), Runnable::run);
  }

  /** Any thread. Runs something before the next event, and outside any callback. */
  public void post(Runnable control) {
    input.post(control);
  }

  /** Any thread. As {@link #post}, but behind the events that have come from other threads. */
  public void postAfterOwnEvents(Runnable control) {
    if (isCurrent()) {
      input.post(control);
    } else {
      input.send(controls.count(control));
    }
  }

  /** Runs something as soon as no callback is running, before any other control or event. */
  public void followUp(Runnable work) {
    controls.followUp(work);
  }

  /** What led to the callback that is running. */
  public @Nullable CauseChain cause() {
    return rounds.round.cause();
  }

  /** Notes that a unit's input label has changed in one tag. */
  public void relabel(IndexedReader reader, Label label, Tag tag) {
    Tenant.of(SenderRole.of(reader.author)).wantsMore();
    if (index.relabel(reader, label, tag) && rounds.round.isRunning()) {
      rounds.round.noteNewReaderOf(tag);
    }
  }

  /** Says what led to the timer that is about to run. */
  public void resume(@Nullable CauseChain timerCause) {
    rounds.round.setCause(timerCause);
  }

  public void enqueue(Object item) {
    workQueue.own.add(item);
  }

  /** Runs up to that many items, each after the pending controls. False if it ran out of them. */
  public boolean run(int items) {
    if (planner != null) {
      return planner.runNext(this, workQueue);
    }
    watchdog.watch(requireNonNull(rounds.slot));
    for (int i = 0; i < items; i++) {
      Object item = workQueue.next();
      // After the take, so that a start which was posted before this item was sent is seen.
      if (item instanceof Envelope event && controls.isEmpty() && !screening && !careful) {
        IndexNode from = event.descend(index);
        if (from != null) {
          deliver(event, from);
        }
      } else if (!step(item)) {
        return false;
      }
    }
    return true;
  }

  private void deliver(Envelope event, @Nullable IndexNode from) {
    outbox.nextTurn(event.isTraced());
    rounds.run(event, from);
  }

  /** Takes an event of an open batch, before which no control may run. */
  void deliverPlanned(Envelope event) {
    outbox.nextTurn(careful || event.isTraced());
    rounds.run(event, index.descend(event));
  }

  /** Takes one item the longer way. False if there was none, and none has come. */
  boolean step(@Nullable Object item) {
    held = item;
    runControls();
    held = null;
    // Tracing for no reason would have the JIT compile that into every handler.
    outbox.nextTurn(careful || !(item instanceof Envelope plain) || plain.isTraced());
    if (item instanceof Envelope event) {
      dispatch(event);
    } else if (item instanceof DedicatedBacklog.Passed passed) {
      dispatch(passed.open());
    } else if (item instanceof ReleaseMessage release) {
      catchUp(release);
    } else if (item instanceof ControlQueue.Counted counted) {
      inTask = true;
      runGuarded(counted.task());
      endTask();
    } else if (item instanceof Runnable task
        && !(task instanceof Alarm && dispatcher.isClosing())) {
      runGuarded(task);
    }
    return item != null || !workQueue.own.isEmpty();
  }

  /** Any thread. Has it ask of each event from now on whether that is to be dropped. */
  void screen() {
    screening = true;
  }

  private void endTask() {
    if (inTask) {
      inTask = false;
      controls.finished();
    }
  }

  public void runControls() {
    if (!controls.isEmpty()) {
      outbox.nextTurn(true);
      controls.run(guarded);
    }
  }

  public void queueDueAlarms(long now) {
    alarms.moveDue(now, workQueue.own);
  }

  /** After {@link #run}: lets go of the last event, and commits. */
  public void pause() {
    rounds.renew(review() ? dispatcher.backPressure : null);
    workQueue.pause();
    if ((home != null || !dispatcher.hasOneWorker()) && controls.isSettled()) {
      index.summarise(input.dedicated != null);
    }
    load.commit();
  }

  /** Decides which way the next events take. True if their deliveries are to be noted. */
  boolean review() {
    boolean watching = dispatcher.backPressure.isWatching();
    boolean relays = !relocation.relays().isEmpty();
    careful = watching || relays || home != null || input.charged.isFull();
    if (input.relays != relays) {
      input.relays = relays;
    }
    return watching;
  }

  /** The state that a callback is being given, if it is one for an event. */
  public @Nullable EventParts stateInHand() {
    return rounds.stateInHand();
  }

  public WorkerInput input() {
    return input;
  }

  private void catchUp(ReleaseMessage release) {
    Envelope event = Envelope.of(release.state());
    event.markTaken(id, release.state().revision());
    held = release;
    for (ReleaseMessage next = event.nextRelease(id); next != null; next = event.nextRelease(id)) {
      dispatch(next);
      runControls();
    }
    held = null;
  }

  /** Offers a state to one subscription, which the index has not proposed. */
  public void offer(Receiver receiver, DeliveryRound replayed) {
    rounds.offer(receiver, replayed);
    load.check();
  }

  private void dispatch(WorkerMessage message) {
    if (Tenant.discards(message)) {
      return;
    }
    for (SideRelay relay : relocation.relays()) {
      relay.pass(message);
    }
    if (!dispatcher.isDropping()) {
      rounds.run(message.state(), index.descend(message.state()));
    } else {
      dispatcher.undelivered.dropped(index, message.state());
    }
  }

  private void runGuarded(Runnable task) {
    if (!rounds.round.isRunning()) {
      rounds.round.setCause(null);
    }
    try {
      if (task instanceof TenantTask tenantTask) {
        ((Tenant) tenantTask.tenant()).runOrPassOn(tenantTask, (to, work) -> to.input.send(work));
      } else {
        task.run();
      }
    } catch (ThreadGivenUp e) {
      throw e;
    } catch (RuntimeException | Error e) {
      dispatcher.notifier().fault("A worker's task failed", e);
    }

    UnitThread.slot().leaveIfMoved();
    starts.taskEnded();
    load.check();
  }
}
