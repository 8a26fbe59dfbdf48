package io.defcon.internal.spi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * What one thread knows of the sandboxed callback that it is running, and what a watchdog needs to
 * end it. Methods are for that thread unless they say otherwise.
 *
 * <p>Returning from a callback and being cut off in it race on one compare-and-set of the state.
 * What follows a lost race is rare, and goes under this object's lock.
 */
public final class Slot extends Latest<Compartment> {
  // The state is a count of callbacks, times STEP, plus one of these.
  private static final int IDLE = 0;
  private static final int RUNNING = 1;
  private static final int CUT_OFF = 2;
  private static final int GIVEN_UP = 3;
  private static final int STEP = 4;

  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Slot.class, "state", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  public final Thread thread;

  /** Unit frames that may still be entered. It errs low after an exception; 0 without a unit. */
  public int framesLeft;

  /** What the callback may still ask for in allocations that announce their size. */
  public long bytesLeft;

  /** The watchdog that is sampling this thread, if one is. */
  public volatile @Nullable Object watchedBy;

  /** The thread's supply of tag ids. */
  public @Nullable Object ids;

  private volatile long state;
  private @Nullable UnitLoader armed;

  Slot(Thread thread) {
    this.thread = thread;
  }

  /** Starts a callback of the current unit. Does nothing on a thread that has been given up. */
  public void begin(long bytes) {
    long now = state;
    if (status(now) == IDLE) {
      bytesLeft = bytes;
      STATE.setRelease(this, now + RUNNING);
    }
  }

  /** Ends the callback, or throws {@link GivenUp}. */
  public void end() {
    long count = state & -STEP;
    if (!STATE.compareAndSet(this, count + RUNNING, count + STEP)) {
      endLate(count);
    }
  }

  private synchronized void endLate(long count) {
    if (armed != null) {
      armed.disarm();
      armed = null;
    }
    if (isGivenUp()) {
      throw new GivenUp();
    }
    state = count + STEP;
  }

  /** Any thread. A number that changes whenever a callback begins, ends or is cut off. */
  public long state() {
    return state;
  }

  /** Whether a state is that of a callback that has not been cut off. */
  public static boolean isRunning(long state) {
    return status(state) == RUNNING;
  }

  /** Whether a state is that of a callback that has been cut off, and has not yet ended. */
  public static boolean isCutOff(long state) {
    return status(state) == CUT_OFF;
  }

  /** Any thread. */
  public boolean isGivenUp() {
    return status(state) == GIVEN_UP;
  }

  /**
   * The watchdog. Makes the unit's code stop, if the callback is still the one that was measured.
   */
  public synchronized void cutOff(long measured, Compartment unit, Overrun overrun) {
    if (STATE.compareAndSet(this, measured, measured - RUNNING + CUT_OFF)) {
      unit.markOverrun(overrun);
      armed = unit.loader;
      if (armed != null) {
        armed.arm();
      }
    }
  }

  /** The watchdog. False if the callback that was cut off has ended after all. */
  public synchronized boolean giveUp(long cutOff) {
    return STATE.compareAndSet(this, cutOff, cutOff - CUT_OFF + GIVEN_UP);
  }

  private static int status(long state) {
    return (int) state & (STEP - 1);
  }
}
