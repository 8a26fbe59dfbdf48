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
public final class Slot {
  private static final VarHandle COUNT;

  static {
    try {
      COUNT = MethodHandles.lookup().findVarHandle(Slot.class, "count", long.class);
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

  Slot(Thread thread) {
    this.thread = thread;
  }

  /** The unit whose callback this is. The watchdog may ask once it has read the {@link #state}. */
  public @Nullable Compartment get() {
    return number == Compartments.NONE || numbered == null ? unit : numbered.get(number);
  }

  /** Makes a unit the current one, or none for trusted code. */
  public void set(@Nullable Compartment current, int frames) {
    unit = current;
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
    int outerNumber = number;
    int outerFrames = framesLeft;
    boolean running = isRunning(count);
    end();
    set(null, 0);
    return () -> {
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

  /** Takes from that. */
  public void charge(long bytes) {
    bytesLeft = bytesLeft() - bytes;
  }

  /** Stands for the running callback: no other has had this number. */
  public long callback() {
    return count;
  }

  /** Ends the callback, or throws {@link GivenUp}. */
  public void end() {
    if (returned()) {
      endLate();
    }
  }

  private synchronized void endLate() {
    if (armed != null) {
      armed.disarm();
      armed = null;
    }
    if (givenUp) {
      throw new GivenUp();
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
    armed = current.loader;
    if (armed != null) {
      armed.arm();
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
