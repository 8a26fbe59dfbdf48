package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Tag;
import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.index.Candidates;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.Prefetch;
import io.defcon.internal.index.Reader;
import io.defcon.internal.spi.GivenUp;
import io.defcon.internal.spi.Latest;
import io.defcon.internal.watch.Watchdog;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Owns a share of the units, with their subscriptions and timers, and runs their callbacks.
 *
 * <p>Every event goes to every worker. A worker matches an event when it takes it and calls the
 * handlers directly: there is no lock, no copy, and no mailbox for each unit. What its own units
 * publish goes on a plain queue; what other threads send comes through a ring. A {@link Driver}
 * decides which thread does this, and that is all the difference between a simulation and a
 * threaded runtime.
 *
 * <p>Methods are for the worker's own thread unless they say otherwise.
 */
public final class Worker {
  private static final int MAX_BACKLOG_STEP = 1_024;
  private static final int GENERATIONS_AHEAD = 8;

  /** Any thread. */
  public final Watchdog watchdog;

  /** The retained events. */
  public final Retention retention = new Retention(this);

  private final Dispatcher dispatcher;
  private final int id;
  private final boolean alone;
  private final Intake intake;
  private final Agenda agenda;
  private final LookAhead lookAhead;
  private final Index index = new Index();
  private final Prefetch prefetch = new Prefetch(index);
  private final Alarms alarms = new Alarms();
  private final RunawayCheck runaways;
  private final Consumer<Runnable> guarded = this::runGuarded;

  /** For each sender's lane, the serial of the last event taken from it. */
  private final long[] seen;

  /** Releases that got here before their event did. */
  private final List<Release> early = new ArrayList<>();

  private final int backlogStep;
  private int backlogMark;
  private long sent;

  private final AtomicLong dropped = new AtomicLong();

  private @Nullable Cause cause;
  private int generationsAhead;

  /** Counts the items taken, so that a role can tell its first answer to one from the rest. */
  private long turn;

  private volatile @Nullable Thread thread;

  // What a callback interrupts is kept here and not on the stack, so that a new thread can go on
  // with it.

  /** An item that has been taken, and is to be taken again if its thread is given up. */
  private @Nullable Object held;

  private final Loops loops = new Loops(this::isCurrent);

  private final Latest<Round> current = new Latest<>();

  /** Runs this worker on the calling thread from now on. Null in a simulation. */
  @Nullable Runnable successor;

  Worker(Dispatcher dispatcher, int id, int workers, Intake intake) {
    int softLimit = dispatcher.quota().count(Limit.SOFT_BACKLOG);
    this.dispatcher = dispatcher;
    this.id = id;
    this.watchdog = dispatcher.watchdog();
    this.alone = workers == 1;
    this.intake = intake;
    this.agenda = new Agenda(intake.inbox, dispatcher.clock().isVirtual(), softLimit, workers);
    this.lookAhead = new LookAhead(agenda.own, intake.inbox, index);
    this.runaways = new RunawayCheck(dispatcher);
    this.seen = new long[workers + 1];
    this.backlogStep = Math.min(MAX_BACKLOG_STEP, softLimit);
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

  /** Any thread. Whether all that the caller's publishing takes is a place in the own queue. */
  public boolean sendsToItselfAlone() {
    return alone && isCurrent();
  }

  /** Any thread. Whether this is the worker of a simulation that nobody is running. */
  public boolean isPaused() {
    return thread == null && dispatcher.clock().isVirtual();
  }

  /** Makes another thread this worker, while the one that was waits for it. */
  public void moveTo(@Nullable Thread next) {
    thread = next;
  }

  /** Any thread. Whether another thread can take this worker over. */
  public boolean canChangeThread() {
    return successor != null;
  }

  /** The watchdog. Gives the worker to a new thread, which runs {@code first} and then goes on. */
  public void replace(Thread stuck, Runnable first) {
    withdrawFrom(
        stuck,
        "worker-" + id,
        () -> {
          thread = Thread.currentThread();
          takeOver(first);
          requireNonNull(successor).run();
        });
  }

  /**
   * The watchdog. Runs {@code then} on a new thread, once the stuck one is clear of this worker.
   */
  public void withdrawFrom(Thread stuck, String name, Runnable then) {
    if (thread == stuck) {
      thread = null;
    }
    Handover.begin(dispatcher, name, stuck, then);
  }

  private void takeOver(Runnable first) {
    intake.controls.recover();
    retention.recover();
    if (held != null) {
      agenda.own.addFirst(held);
      held = null;
    }
    runGuarded(first);
    while (!loops.isEmpty()) {
      runGuarded(loops::finishInnermost);
    }
    Round round = current.get();
    if (round != null) {
      runGuarded(() -> offerToRest(round, index.search(round.parts)));
    }
  }

  /** A loop over callbacks, which goes on with the next item if one of them gets stuck. */
  public <T> void forEach(List<T> items, Consumer<T> action) {
    loops.forEach(items, action);
  }

  /** Any thread. Runs bookkeeping now if the caller is this worker, or else as {@link #post}. */
  public void execute(Runnable control) {
    if (isCurrent()) {
      control.run();
    } else {
      intake.post(control);
    }
  }

  /** Any thread. Runs something before the next event, and outside any callback. */
  public void post(Runnable control) {
    intake.post(control);
  }

  /** Any thread. As {@link #post}, but behind the events that have come from other threads. */
  public void postAfterOwnEvents(Runnable control) {
    if (isCurrent()) {
      intake.post(control);
    } else {
      intake.send(control);
    }
  }

  /** Runs something as soon as no callback is running, before any other control or event. */
  public void followUp(Runnable work) {
    intake.controls.followUp(work);
  }

  /**
   * Any thread. Runs a unit's start before any event that is published after this call.
   *
   * <p>A start that is asked for on the worker takes its place in the queue, where no secret event
   * can move it. The exception is the first few generations below a new deployment, which start
   * along with it, so that the host's next event finds them too.
   */
  public void postStart(Runnable start, @Nullable Cause startCause) {
    boolean here = isCurrent();
    boolean ahead = !dispatcher.clock().isVirtual() && (!here || generationsAhead > 0);
    int below = !ahead ? 0 : here ? generationsAhead - 1 : GENERATIONS_AHEAD;
    Runnable task =
        () -> {
          cause = startCause;
          generationsAhead = below;
          start.run();
        };
    if (ahead) {
      intake.post(task);
    } else if (here) {
      agenda.own.add(task);
    } else {
      intake.send(task);
    }
  }

  /** Runs a start that the host asked for, with the first generations below it coming next. */
  public void startNow(Runnable start) {
    generationsAhead = dispatcher.clock().isVirtual() ? 0 : GENERATIONS_AHEAD;
    start.run();
    generationsAhead = 0;
  }

  /** What led to the callback that is running. */
  public @Nullable Cause cause() {
    Round round = current.get();
    return cause == null && round != null ? round.cause() : cause;
  }

  /** Notes that a unit's input label has changed in one tag. */
  public void relabel(Reader reader, Label label, Tag tag) {
    Round round = current.get();
    if (index.relabel(reader, label, tag) && round != null) {
      round.noteNewReaderOf(tag);
    }
  }

  /** Says what led to the timer that is about to run. */
  public void resume(@Nullable Cause timerCause) {
    cause = timerCause;
  }

  /** Any thread. Sends a unit's event to all workers, without waiting. */
  public void publish(LabelledPart[] parts, Role role, @Nullable Cause eventCause) {
    Envelope event = new Envelope(parts, role, eventCause, dispatcher.timeForTaps());
    if (isCurrent()) {
      event.multiplies = role.answersAgain(turn);
      event.lane = id;
      event.serial = ++sent;
    }
    send(event);
  }

  /** Any thread. Sends a state that was just merged to all workers, without waiting. */
  public void release(History history, int revision, Role role, @Nullable Cause releaseCause) {
    Envelope event = (Envelope) history;
    Release release = new Release(event, revision, role, releaseCause, dispatcher.timeForTaps());
    event.record(release, seen.length - 1);
    send(release);
  }

  void enqueue(Object item) {
    agenda.own.add(item);
  }

  private void send(Message message) {
    if (isCurrent()) {
      agenda.own.add(message);
      if (!alone) {
        dispatcher.sendToOthers(id, message);
      }
    } else {
      dispatcher.sendFromOutside(message);
    }
  }

  /** Runs the pending controls, and the next item if there is one. */
  boolean step() {
    lookAhead.step();
    Object item = agenda.next();
    turn++;
    // After the take, so that a start which was posted before this item was sent is seen.
    if (!intake.controls.isEmpty()) {
      held = item;
      runControls();
      held = null;
    }
    if (item instanceof Message message) {
      take(message);
    } else if (item instanceof Runnable task
        && !(task instanceof Alarm && dispatcher.isClosing())) {
      runGuarded(task);
    }
    return item != null || !agenda.own.isEmpty();
  }

  void runControls() {
    if (!intake.controls.isEmpty()) {
      intake.controls.run(guarded);
    }
  }

  void queueDueAlarms(long now) {
    alarms.moveDue(now, agenda.own);
  }

  /** Lets the ports see the backlog, and acts on the hard limit. */
  void commit() {
    if (intake.ownBacklog.get()
        != agenda.own.size()) { // A write would take the line from the ports.
      intake.ownBacklog.set(agenda.own.size());
    }
    intake.inbox.commit();
    backlogMark = agenda.own.size() + backlogStep;
    if (runaways.isDue(intake.backlog())) {
      runaways.check(List.of(agenda.own, intake.inbox.waiting()));
    }
  }

  /** Any thread. The events that closing dropped here, or left waiting. */
  long undelivered() {
    // Read without the worker's help, since it may be stuck in a callback.
    return dropped.get() + agenda.own.size() + intake.inbox.untaken();
  }

  /** Any thread. About how many items are waiting. */
  public long backlog() {
    return intake.backlog();
  }

  Intake intake() {
    return intake;
  }

  static boolean isDiscarded(Message message) {
    Feeder feeder = message.role().feeder();
    return feeder != null && feeder.isDiscarded();
  }

  private void take(Message message) {
    if (message instanceof Envelope event) {
      seen[event.lane] = event.serial;
      while (!early.isEmpty()) {
        agenda.own.addFirst(early.remove(early.size() - 1));
      }
      dispatch(event, 0);
    } else {
      catchUp((Release) message);
    }
  }

  private void catchUp(Release release) {
    Envelope event = release.event();
    if (event.serial > seen[event.lane]) {
      early.add(release);
      return;
    }
    event.markTaken(id, release.revision());
    held = release;
    for (Release next = event.nextRelease(id); next != null; next = event.nextRelease(id)) {
      dispatch(next, next.revision());
      runControls();
    }
    held = null;
  }

  private void dispatch(Message message, int state) {
    if (dispatcher.isDropping()) {
      dropped.incrementAndGet();
      return;
    }
    if (dispatcher.hasDiscarded() && isDiscarded(message)) {
      return;
    }
    Envelope event = message instanceof Release release ? release.event() : (Envelope) message;
    Candidates found = index.search(event.state(state));
    if (found.length() > 0) {
      Round round = new Round(message, event, state, index.lastOrder());
      current.set(round);
      offerToRest(round, found);
    }
  }

  private void offerToRest(Round round, Candidates first) {
    Candidates found = first;
    int position = 0;
    while (position < found.length()) {
      if (position % Prefetch.RECEIVERS == 0 && found.length() > 1) {
        prefetch.receivers(found, position);
      }
      Receiver receiver = (Receiver) found.get(position++);
      if (receiver == null || receiver.order() <= round.done || receiver.order() > round.newest) {
        continue;
      }
      round.done = receiver.order();
      offer(receiver, round, null);
      if (round.stale) {
        // The unit raised its label, so a later subscription of its own may match after all.
        round.stale = false;
        found = index.search(round.parts);
        position = 0;
      }
    }
    current.clear();
    cause = null;
  }

  /** Offers a state to one subscription, perhaps only if that is at one of some labels. */
  public void offer(Receiver receiver, Round round, @Nullable Predicate<Label> labels) {
    if (receiver.isCancelled() || (round.revision > 0 && receiver.asPublished)) {
      return;
    }
    try {
      if (labels == null) {
        receiver.offer(round);
      } else {
        receiver.offerAt(round, labels);
      }
    } catch (GivenUp e) {
      throw e;
    } catch (RuntimeException | Error e) {
      dispatcher.herald().fault("A subscription could not be judged, and was skipped", e);
    }
    if (agenda.own.size() >= backlogMark) {
      commit();
    }
  }

  private void runGuarded(Runnable task) {
    try {
      task.run();
    } catch (GivenUp e) {
      throw e;
    } catch (RuntimeException | Error e) {
      dispatcher.herald().fault("A worker's task failed", e);
    }
    cause = null;
    generationsAhead = 0;
    if (agenda.own.size() >= backlogMark) {
      commit();
    }
  }
}
