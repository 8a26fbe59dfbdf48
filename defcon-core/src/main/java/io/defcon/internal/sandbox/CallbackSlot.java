package io.defcon.internal.sandbox;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What one thread knows of the callback that it is running, and what a watchdog needs to end it.
 * Methods are for that thread unless they say otherwise.
 *
 * <p>A callback pays for no atomic operation and no fence: it counts, and on returning it looks for
 * a signal. The watchdog raises that, stops the thread at a safepoint, and only then reads the
 * count. So either it sees that the callback has ended, or the thread sees the signal. What follows
 * is rare, and goes under this object's lock.
 */
public final class CallbackSlot {
  private static final VarHandle COUNT;

  static {
    try {
      COUNT = MethodHandles.lookup().findVarHandle(CallbackSlot.class, "count", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static final int COUNT_BITS = 44;
  private static final AtomicLong THREADS = new AtomicLong();

  public final Thread thread;

  /** The current unit is the one with this number in {@link #numbered}, or else {@link #unit}. */
  private int number;

  private @Nullable Compartments numbered;
  private @Nullable Compartment unit;

  /** Who pays for what runs, unless the current unit was set by number. */
  private @Nullable UsageAccount account;

  /** That of the worker that this thread runs, if it runs one. */
  public volatile @Nullable Supervisor supervisor;

  /** All that has been {@linkplain #charge charged}. The watchdog reads it without a lock. */
  public long announcedBytes;

  /** What the watchdog has seen the running callback allocate. */
  public volatile long callbackBytes;

  /** What is to run at the callback's next stop check. */
  private volatile @Nullable Runnable interruption;

  /** What this thread still owes, once it has left its worker in the middle of a callback. */
  private @Nullable Runnable onLeaving;

  /** Unit frames that may still be entered. It errs low after an exception; 0 without a unit. */
  public int framesLeft;

  /**
   * What the callback with this count may still ask for in allocations that announce their size.
   */
  private long bytesLeft;

  private long bytesLeftIn;

  /** The watchdog that is sampling this thread, if one is. */
  public volatile @Nullable Object watchedBy;

  /** The thread's supply of tag ids. */
  public @Nullable Object ids;

  /**
   * Goes up as a callback begins and as it ends, so it is odd while one runs. No two threads have
   * the same.
   */
  private long count = THREADS.incrementAndGet() << COUNT_BITS;

  private volatile boolean signalled;
  private volatile boolean cutOff;
  private volatile boolean givenUp;
  private @Nullable UnitLoader armed;

  CallbackSlot(Thread thread) {
    this.thread = thread;
  }

  /** The unit whose callback this is. The watchdog may ask once it has read the {@link #state}. */
  public @Nullable Compartment get() {
    return number == Compartments.NONE || numbered == null ? unit : numbered.get(number);
  }

  /** The same for whoever pays for what this thread is doing. */
  public @Nullable UsageAccount payer() {
    Compartments all = numbered;
    UsageAccount known = number == Compartments.NONE || all == null ? account : all.account(number);
    Supervisor own = supervisor;
    return known != null || own == null ? known : own.inTurn();
  }

  /** Makes a unit the current one, or none for trusted code, and says who pays. */
  public void set(@Nullable Compartment current, @Nullable UsageAccount payer, int frames) {
    unit = current;
    account = payer;
    set(Compartments.NONE, frames);
  }

  /** The same by number, on a thread that has no current unit, or one that was set this way. */
  public void set(int current, int frames) {
    number = current;
    framesLeft = frames;
  }

  /** Sets aside whatever is running, and gives what takes it up again as a new callback. */
  public Runnable suspend() {
    Compartments outerNumbered = numbered;
    Compartment outerUnit = unit;
    UsageAccount outerAccount = account;
    Supervisor outerSupervisor = supervisor;
    int outerNumber = number;
    int outerFrames = framesLeft;
    boolean running = isRunning(count);
    end();
    set(null, null, 0);
    return () -> {
      account = outerAccount;
      supervisor = outerSupervisor;
      numbered = outerNumbered;
      unit = outerUnit;
      set(outerNumber, outerFrames);
      if (running) {
        begin();
      }
      signal();
    };
  }

  /** Says what the numbers stand for. */
  public void use(Compartments compartments) {
    numbered = compartments;
  }

  /** Starts a callback of the current unit. */
  public void begin() {
    COUNT.setRelease(this, count | 1);
  }

  /** Notes that it has returned. If this is true, the thread must call {@link #end}. */
  public boolean returned() {
    COUNT.setRelease(this, (count + 1) & ~1L);
    return signalled;
  }

  /** Both of those in one step, for callbacks that follow each other. */
  public boolean returnedAndBegin() {
    COUNT.setRelease(this, count + 2);
    return signalled;
  }

  /** Takes back a callback that has begun, and in which nothing has run. */
  public void rest() {
    boolean unused = returned(); // A signal waits for the next callback.
    set(Compartments.NONE, 0);
  }

  /** Any thread. Has the end of the running callback, or else of the next, look for work to do. */
  public void signal() {
    signalled = true;
  }

  /** What the callback may still ask for in allocations that announce their size. */
  public long bytesLeft() {
    if (bytesLeftIn != count) {
      Compartment current = get();
      bytesLeft = current == null ? Long.MAX_VALUE : current.allowance(Overrun.MEMORY);
      bytesLeftIn = count;
    }
    return bytesLeft;
  }

  /** Takes from that. No sample is needed to tell whose these bytes are. */
  public void charge(long bytes) {
    bytesLeft = bytesLeft() - bytes;
    announcedBytes += bytes;
    UsageAccount payer = payer();
    if (payer != null && !payer.exact) {
      payer.charge(0, bytes);
    }
  }

  /** About what the running callback has allocated. It errs low. */
  public long allocatedInCallback() {
    Compartment current = get();
    return Math.max(
        callbackBytes, current == null ? 0 : current.allowance(Overrun.MEMORY) - bytesLeft());
  }

  /** Stands for the running callback: no other has had this number. */
  public long callback() {
    return count;
  }

  /** Ends the callback, or throws {@link ThreadGivenUp}. */
  public void end() {
    if (returned()) {
      endLate();
    }
  }

  private synchronized void endLate() {
    disarm();
    if (givenUp) {
      throw new ThreadGivenUp();
    }
    cutOff = false;
    signalled = false;
  }

  /** Any thread. A number that changes whenever a callback begins or ends. */
  public long state() {
    return (long) COUNT.getAcquire(this);
  }

  /** Whether a state is that of a callback. */
  public static boolean isRunning(long state) {
    return (state & 1) != 0;
  }

  /** Any thread. Whether the callback has been cut off, and has not yet ended. */
  public boolean isCutOff() {
    return cutOff;
  }

  /** Any thread. */
  public boolean isGivenUp() {
    return givenUp;
  }

  /**
   * The watchdog. Makes the unit's code stop, if the callback is still the one that was measured.
   */
  public synchronized void cutOff(long measured, Compartment current, Overrun overrun) {
    if (cutOff) {
      return;
    }
    signalled = true;
    awaitSafepoint();
    if (state() != measured) {
      return;
    }
    cutOff = true;
    current.markOverrun(overrun);
    arm(current);
  }

  /**
   * The watchdog. Has a sandboxed callback run something at its next stop check, if it is still the
   * one that was measured. Its jar's code is then compiled again.
   */
  public synchronized void interrupt(long measured, Runnable action) {
    signalled = true;
    awaitSafepoint();
    Compartment current = get();
    if (state() == measured && isRunning(measured) && current != null && !cutOff) {
      interruption = action;
      arm(current);
    }
  }

  /** At a stop check, where the thread is in none of the runtime's own steps. */
  public void runInterruption() {
    Runnable action = interruption;
    if (action != null) {
      Compartment.reserveStackOfCaller();
      runUnlessCutOff(action);
    }
  }

  /** Under the lock, so that the thread cannot be given up half-way. */
  private synchronized void runUnlessCutOff(Runnable action) {
    if (!cutOff) {
      disarm();
      set(get(), payer(), framesLeft); // The action may give the unit another number.
      signal();
      action.run();
    }
  }

  /** The running callback goes on for another worker. This thread ends after it, and does this. */
  public void leaveAfterCallback(Runnable last) {
    onLeaving = last;
  }

  /** Where the first worker's own code would go on. Throws {@link ThreadGivenUp} if it must not. */
  public void leaveIfMoved() {
    Runnable last = onLeaving;
    if (last != null) {
      onLeaving = null;
      last.run();
      throw new ThreadGivenUp();
    }
  }

  private void arm(Compartment current) {
    if (armed == null) {
      armed = current.loader;
      if (armed != null) {
        armed.arm();
      }
    }
  }

  private void disarm() {
    interruption = null;
    if (armed != null) {
      armed.disarm();
      armed = null;
    }
  }

  private void awaitSafepoint() {
    try {
      StackTraceElement[] unused = thread.getStackTrace();
    } catch (OutOfMemoryError e) {
      // The collection that found the heap full has stopped every thread.
    }
  }

  /** The watchdog. False if the callback that was cut off has ended after all. */
  public synchronized boolean giveUp(long measured) {
    boolean stuck = cutOff && !givenUp && state() == measured;
    givenUp |= stuck;
    return stuck;
  }
}
