package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.host.UnitInfo;
import io.defcon.internal.backpressure.BackPressure;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.queue.OffWorkerActivity;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.report.ReportLimiter;
import io.defcon.internal.report.UnitIdentity;
import io.defcon.internal.sandbox.ThreadGivenUp;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.timer.RuntimeClock;
import io.defcon.internal.watchdog.Watchdog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The workers of one runtime, and what they share. Thread-safe. */
public final class Dispatcher {

  /** What became of an event that a port offered. */
  public enum Admission {
    ACCEPTED,
    FULL,
    CLOSED
  }

  /** So many items in the inbox show that the worker is behind. */
  private static final int FAR_AHEAD = 128;

  /** A file is read no further ahead than this, so that little is under way when it must wait. */
  private static final int PATIENT_AHEAD = 1_024;

  /** Each is a thread. */
  private static final int MAX_SIDE_WORKERS = 64;

  /** Who waits for which receiver. */
  public final BackPressure backPressure;

  /** Whether restarts take their time. */
  public final RestartUrgency urgency = new RestartUrgency(this::isClosing);

  /** What closing has given up on. */
  public final UndeliveredEvents undelivered = new UndeliveredEvents(this);

  public final Backlog.Total backlogs = new Backlog.Total(Runtime.getRuntime().maxMemory() / 4);
  private final List<Worker> sides = new CopyOnWriteArrayList<>();
  private final RuntimeClock clock;
  private final Quota quota;
  private final ListenerNotifier notifier;
  private final ReportLimiter ownReports;

  /** The host's workers, and then one for each other JVM. Neither ever gets shorter. */
  private volatile WorkerInput[] inputs;

  private volatile List<Worker> workers;
  private final int shared;
  private final MemberList<RetentionRule> retained = new MemberList<>();
  private final OffWorkerActivity activity = new OffWorkerActivity();
  private final MemberList<Thread> threads = new MemberList<>();
  private final AtomicInteger placed = new AtomicInteger();

  private final Watchdog watchdog;

  /** Input from outside the workers passes here one at a time, so all see it in one order. */
  private final WorkerRouter inputRouter;

  private final int softBacklog;
  private volatile int taps;
  private volatile boolean closing;
  private volatile boolean dropping;

  /** Makes the workers. A driver runs them. */
  public Dispatcher(int count, RuntimeClock clock, Quota quota, ListenerNotifier notifier) {
    this.clock = clock;
    this.backPressure = new BackPressure(clock.isVirtual(), this::isDropping);
    this.quota = quota;
    this.notifier = notifier;
    this.ownReports = newReports("runtime", quota);
    this.watchdog = new Watchdog(body -> newThread("watchdog", body), notifier);
    this.shared = count;
    this.workers =
        IntStream.range(0, count).mapToObj(i -> new Worker(this, i, false, null)).toList();
    this.inputs = workers.stream().map(Worker::input).toArray(WorkerInput[]::new);
    Draft.prepare();

    this.inputRouter = new WorkerRouter(this, -1, event -> {});
    this.softBacklog = quota.count(Limit.SOFT_BACKLOG);
  }

  /** The runtime's clock. */
  public RuntimeClock clock() {
    return clock;
  }

  /** The runtime's limits. */
  public Quota quota() {
    return quota;
  }

  /** The way to the listener. */
  public ListenerNotifier notifier() {
    return notifier;
  }

  /** What holds sandboxed callbacks to their limits. */
  public Watchdog watchdog() {
    return watchdog;
  }

  /** The work under way off the workers. */
  public OffWorkerActivity activity() {
    return activity;
  }

  /** The workers. The first gets every message first, so it sees causes before their effects. */
  public List<Worker> workers() {
    return workers;
  }

  /** Says, when asked later, whether every worker has had the events so far. */
  public BooleanSupplier markWorkers() {
    List<Worker> all = workers;
    AtomicInteger behind = new AtomicInteger(all.size());
    all.forEach(worker -> worker.relocation.afterAllEvents(behind::decrementAndGet));
    return () -> behind.get() == 0;
  }

  /** The workers and their side workers. */
  public List<Worker> withSides() {
    return sides.isEmpty() ? workers : Stream.concat(workers.stream(), sides.stream()).toList();
  }

  boolean hasRoomAside() {
    return sides.size() < MAX_SIDE_WORKERS && !closing;
  }

  /** Counts a side worker in. No rule on retained events can come between that and the copying. */
  <T> T addSide(Worker side, Supplier<T> copyRetained) {
    synchronized (inputRouter) {
      sides.add(side);
      inputRouter.expectSubscriptions();
      return copyRetained.get();
    }
  }

  void removeSide(Worker side) {
    activity.begin(); // So that two looks at the workers' idleness cannot agree by chance.
    sides.remove(side);
    activity.end();
  }

  /** An empty backlog that counts towards the runtime's total. */
  public Backlog newBacklog(int events, Quota limits) {
    return new Backlog(backlogs, events, limits.bytes(Limit.BACKLOG_MIB));
  }

  /** The same, with a limit of its own on bytes and none on events. */
  public Backlog newBacklog(long maxBytes) {
    return new Backlog(backlogs, Integer.MAX_VALUE, maxBytes);
  }

  /** About how many bytes wait in all the backlogs. */
  public long waitingBytes() {
    return backlogs.bytes()
        + workers.stream().mapToLong(worker -> worker.load.events()).sum() * Backlog.EVENT_BYTES;
  }

  /** The worker for a new deployment: each in turn. */
  public Worker place() {
    return workers.get(Math.floorMod(placed.getAndIncrement(), shared));
  }

  /** The host's own workers. */
  public List<Worker> sharedWorkers() {
    return workers.subList(0, shared);
  }

  /**
   * Adds a worker for another JVM's units, which gets every event from now on. It is started once
   * the first worker has given it what has been retained.
   */
  public Worker addWorker(Consumer<Worker> start) {
    synchronized (inputRouter) {
      Worker added = new Worker(this, workers.size(), true, null);
      List<RetentionRule> rules = retained.members();
      rules.forEach(rule -> rule.openOn(added));
      workers = Stream.concat(workers.stream(), Stream.of(added)).toList();
      inputs = workers.stream().map(Worker::input).toArray(WorkerInput[]::new);
      workers.forEach(worker -> worker.outbox.update());
      if (rules.isEmpty()) {
        start.accept(added);
      } else {
        inputs[0].send(
            (Runnable)
                () -> {
                  try {
                    Set<LabelledPart[]> waiting = added.retention.waiting();
                    rules.forEach(rule -> rule.copyTo(added, waiting));
                  } finally {
                    start.accept(added);
                  }
                });
      }
      return added;
    }
  }

  /** Keeps the events that are published from now on, until the result is cancelled. */
  public Subscription retain(Condition filter, String keyName, Label endorsed) {
    synchronized (inputRouter) {
      RetentionRule rule = new RetentionRule(filter, keyName, endorsed, retained);
      withSides().forEach(rule::openOn);
      return rule;
    }
  }

  WorkerInput[] inputs() {
    return inputs;
  }

  boolean hasOneWorker() {
    return inputs.length == 1;
  }

  /** Reports for one deployment, port or tap. */
  public ReportLimiter newReports(String name, Quota limits) {
    return new ReportLimiter(name, notifier, clock::nanos, limits.count(Limit.REPORTS_PER_SECOND));
  }

  /** Tells the host of a limit that is no one unit's. */
  public void reportLimit(Limit limit, String effect) {
    UnitInfo runtime = UnitIdentity.unlabelled("runtime");
    ownReports.send(runtime, limit, listener -> listener.onLimit(runtime, limit, effect));
  }

  /** A runtime thread, not yet started, that closing waits for. */
  public Thread newThread(String name, Runnable body) {
    AtomicReference<MemberList<Thread>.Membership> membership = new AtomicReference<>();
    Thread thread =
        UnitThread.apartFromCaller(
            this,
            "defcon-" + name,
            () -> {
              try {
                body.run();
              } catch (ThreadGivenUp e) {
                // Another thread has its work.
              } finally {
                // While closing it stays listed, so that it is joined and not merely seen leaving.
                if (!closing) {
                  requireNonNull(membership.get()).leave();
                }
              }
            });
    membership.set(threads.add(thread));
    return thread;
  }

  /** Counts a tap that opens (1) or closes (-1). Only taps need the time of each event. */
  public synchronized void countTap(int change) {
    taps += change;
  }

  /** Offers a port's event. {@code inside} lets it follow from what was accepted before closing. */
  public Admission admit(Envelope event, boolean inside, boolean evenIfFull) {
    event.setTime(timeForTaps());
    boolean held = !evenIfFull && isHeld(event.role().tenant());
    synchronized (inputRouter) {
      if (closing && !inside) {
        return Admission.CLOSED;
      }
      if (held || (!evenIfFull && isFull())) {
        return Admission.FULL;
      }
      event.published();
      if (event.size() > 0) {
        help(event);
        pass(event);
      }
      return Admission.ACCEPTED;
    }
  }

  /** An event of another node's, which is not sent yet. */
  public Envelope newImport(LabelledPart[] parts, SenderRole role) {
    Envelope event = new Envelope(parts, role);
    event.setTime(timeForTaps());
    return event;
  }

  /** Whether an input must wait now, for a worker or for a receiver that it feeds. */
  public boolean mustWait(TenantAccount input) {
    return isHeld(input) || isFull();
  }

  private boolean isHeld(TenantAccount input) {
    return backPressure.holds(input)
        || (input.patient && isFull(Math.min(softBacklog, PATIENT_AHEAD)));
  }

  /** Whether some worker has more input waiting than it takes in a few seconds. Ask it often. */
  public boolean isFarBehind() {
    for (WorkerInput input : inputs) {
      if (input.isFarBehind()) {
        return true;
      }
    }
    return false;
  }

  /** Whether some worker's backlog has reached the soft limit. */
  public boolean isFull() {
    return isFull(softBacklog);
  }

  private boolean isFull(int events) {
    for (WorkerInput input : inputs) {
      if (input.holds(events)) {
        return true;
      }
    }
    return false;
  }

  /** Refuses new input and cancels the timers. */
  public void beginClosing() {
    synchronized (inputRouter) {
      closing = true;
    }
    withSides().forEach(worker -> worker.post(worker.alarms()::clear));
  }

  /** Whether one of the runtime's threads has called {@link System#exit}, and so never returns. */
  public boolean isExiting() {
    return threads.members().stream()
        .flatMap(thread -> Stream.of(thread.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  /** Whether closing has begun. */
  public boolean isClosing() {
    return closing;
  }

  /** Makes the workers count events instead of delivering them. */
  public void beginDropping() {
    dropping = true;
    withSides().forEach(Worker::screen);
  }

  /** Interrupts the runtime's other threads, and waits that long for them to end. */
  public void endThreads(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    List<Thread> others = threads.members();
    others.remove(Thread.currentThread());
    others.removeIf(UnitThread::isGivenUp);
    others.forEach(Thread::interrupt);
    try {
      for (Thread thread : others) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void discard(Tenant tenant, String reason) {
    workers.forEach(Worker::screen);
    tenant.failAsRunaway(reason);
  }

  public boolean isDropping() {
    return dropping;
  }

  @Nullable Instant timeForTaps() {
    return taps == 0 ? null : clock.now();
  }

  /** Sends from a thread that is no worker, whatever the backlog. */
  public void sendFromOutside(WorkerMessage message) {
    synchronized (inputRouter) {
      pass(message);
    }
  }

  /**
   * A port that is ahead of the one worker has time to spare, and spends it on the worker's search.
   */
  private void help(Envelope event) {
    WorkerInput[] all = inputs;
    if (all.length == 1 && all[0].inbox.holds(FAR_AHEAD)) {
      event.lookUp(all[0].index);
    }
  }

  private void pass(WorkerMessage message) {
    WorkerInput[] all = inputs;
    if (all.length > 1) {
      inputRouter.send(message);
    } else if (clock.isVirtual() && workers.get(0).isCurrent()) {
      workers.get(0).enqueue(message);
    } else {
      inputRouter.sendToFirst(message);
    }
  }
}
