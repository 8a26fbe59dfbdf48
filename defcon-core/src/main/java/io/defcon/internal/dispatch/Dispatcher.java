package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.host.UnitInfo;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.report.Herald;
import io.defcon.internal.report.Identity;
import io.defcon.internal.report.Reports;
import io.defcon.internal.ring.Activity;
import io.defcon.internal.ring.Roster;
import io.defcon.internal.spi.GivenUp;
import io.defcon.internal.spi.UnitThread;
import io.defcon.internal.watch.Watchdog;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The workers of one runtime, and what they share. Thread-safe. */
public final class Dispatcher {
  private static final int RING_SLOTS = 1 << 16;
  private static final int SIMULATION_RING_SLOTS = 1 << 6;

  /** What became of an event that a port offered. */
  public enum Admission {
    ACCEPTED,
    FULL,
    CLOSED
  }

  /** Input from outside the workers passes here one at a time, so all see it in one order. */
  private static final class Gate {
    long sent;
  }

  private final RuntimeClock clock;
  private final Quota quota;
  private final Herald herald;
  private final Reports ownReports;
  private final Intake[] intakes;
  private final List<Worker> workers;
  private final Activity activity = new Activity();
  private final Roster<Thread> threads = new Roster<>();
  private final AtomicInteger placed = new AtomicInteger();
  private final AtomicInteger taps = new AtomicInteger();
  private final Watchdog watchdog;
  private final Gate gate;
  private volatile boolean closing;
  private volatile boolean dropping;
  private volatile boolean discarded;
  private volatile boolean held;

  /** Makes the workers. A {@link Driver} runs them. */
  public Dispatcher(int count, RuntimeClock clock, Quota quota, Herald herald) {
    this.clock = clock;
    this.quota = quota;
    this.herald = herald;
    this.ownReports = newReports("runtime", quota);
    this.watchdog = new Watchdog(body -> newThread("watchdog", body), herald);
    this.intakes = new Intake[count];
    Arrays.setAll(intakes, i -> new Intake(clock.isVirtual() ? SIMULATION_RING_SLOTS : RING_SLOTS));
    this.workers =
        IntStream.range(0, count).mapToObj(i -> new Worker(this, i, count, intakes[i])).toList();

    this.gate = new Gate();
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
  public Herald herald() {
    return herald;
  }

  /** What holds sandboxed callbacks to their limits. */
  public Watchdog watchdog() {
    return watchdog;
  }

  /** The work under way off the workers. */
  public Activity activity() {
    return activity;
  }

  /** The workers. The first gets every message first, so it sees causes before their effects. */
  public List<Worker> workers() {
    return workers;
  }

  /** The worker for a new deployment: each in turn. */
  public Worker place() {
    return workers.get(Math.floorMod(placed.getAndIncrement(), workers.size()));
  }

  /** Reports for one deployment, port or tap. */
  public Reports newReports(String name, Quota limits) {
    return new Reports(name, herald, clock::nanos, limits.count(Limit.REPORTS_PER_SECOND));
  }

  /** Tells the host of a limit that is no one unit's. */
  public void reportLimit(Limit limit, String effect) {
    UnitInfo runtime = Identity.unlabelled("runtime");
    ownReports.send(runtime, limit, listener -> listener.onLimit(runtime, limit, effect));
  }

  /** A runtime thread, not yet started, that closing waits for. */
  public Thread newThread(String name, Runnable body) {
    AtomicReference<Roster<Thread>.Seat> seat = new AtomicReference<>();
    Thread thread =
        new UnitThread(
            this,
            "defcon-" + name,
            () -> {
              try {
                body.run();
              } catch (GivenUp e) {
                // Another thread has its work.
              } finally {
                // While closing it stays listed, so that it is joined and not merely seen leaving.
                if (!closing) {
                  requireNonNull(seat.get()).leave();
                }
              }
            });
    seat.set(threads.add(thread));
    return thread;
  }

  /** Counts a tap that opens (1) or closes (-1). Only taps need the time of each event. */
  public void countTap(int change) {
    taps.addAndGet(change);
  }

  /** Offers a port's event. {@code inside} lets it follow from what was accepted before closing. */
  public Admission admit(LabelledPart[] parts, Role role, boolean inside, boolean evenIfFull) {
    Envelope event = new Envelope(parts, role, null, timeForTaps());
    synchronized (gate) {
      if (closing && !inside) {
        return Admission.CLOSED;
      }
      if (!evenIfFull && isFull()) {
        return Admission.FULL;
      }
      if (parts.length > 0) {
        pass(event);
      }
      return Admission.ACCEPTED;
    }
  }

  /** An event of another node's, which is not sent yet. */
  public Envelope newImport(LabelledPart[] parts, Role role) {
    return new Envelope(parts, role, null, timeForTaps());
  }

  /** Makes the runtime count as full, or stops doing so. */
  public void holdPorts(boolean hold) {
    held = hold;
  }

  /** Whether some worker's backlog has reached the soft limit, or the ports are held. */
  public boolean isFull() {
    for (Intake intake : intakes) {
      if (intake.holds(quota.count(Limit.SOFT_BACKLOG))) {
        return true;
      }
    }
    return held;
  }

  /** Refuses new input and cancels the timers. */
  public void beginClosing() {
    synchronized (gate) {
      closing = true;
    }
    workers.forEach(worker -> worker.post(worker.alarms()::clear));
  }

  /** Whether closing has begun. */
  public boolean isClosing() {
    return closing;
  }

  /** Makes the workers count events instead of delivering them. */
  public void beginDropping() {
    dropping = true;
  }

  /** The events that closing dropped or left, on the worker that has most. */
  public long undelivered() {
    return workers.stream().mapToLong(Worker::undelivered).max().orElse(0);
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

  /** Whether any deployment's events have ever been discarded. Until then, none need be asked. */
  boolean hasDiscarded() {
    return discarded;
  }

  void discard(Feeder feeder, String reason) {
    discarded = true;
    feeder.failAsRunaway(reason);
  }

  boolean isDropping() {
    return dropping;
  }

  @Nullable Instant timeForTaps() {
    return taps.get() == 0 ? null : clock.now();
  }

  void sendToOthers(int sender, Message message) {
    for (int i = 0; i < intakes.length; i++) {
      if (i != sender) {
        intakes[i].send(message);
      }
    }
  }

  /** Sends from a thread that is no worker, whatever the backlog. */
  public void sendFromOutside(Message message) {
    synchronized (gate) {
      pass(message);
    }
  }

  private void pass(Message message) {
    if (message instanceof Envelope event) {
      event.lane = intakes.length;
      event.serial = ++gate.sent;
    }
    if (clock.isVirtual() && workers.get(0).isCurrent()) {
      workers.get(0).enqueue(message);
    } else {
      sendToOthers(-1, message);
    }
  }
}
