package io.defcon.internal.sandbox;

import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One unit instance, as the sandbox and the watchdog see it. Used only on the thread that runs its
 * callback, unless a method says otherwise.
 */
public abstract class Compartment {
  /** An attachment that can grow with what the unit does. */
  public interface Keeper {
    /** What counts as the unit's memory. */
    Collection<?> kept();
  }

  private static final Object[] NO_STATICS = {};

  /** The instance's copies of its jar's static fields: one holder for each class. */
  public @Nullable Object[] statics = NO_STATICS;

  /** What else the sandbox keeps for this instance. */
  public @Nullable Object attachment;

  private @Nullable Runnable afterCallback;

  /**
   * Its jar's loader. Null for trusted code, and once the unit's code has run for the last time.
   */
  public @Nullable UnitLoader loader;

  private volatile @Nullable Overrun overrun;

  /** The instance whose callback this thread is running, if any. */
  public static @Nullable Compartment current() {
    return UnitThread.slot().get();
  }

  /** {@link #reserveStack} for whichever unit is calling. */
  public static void reserveStackOfCaller() {
    Compartment caller = current();
    if (caller != null) {
      caller.reserveStack();
    }
  }

  /**
   * Call this before changing anything that other units depend on. A unit could otherwise use up
   * its stack, and have the overflow strike half-way through the change.
   */
  public final void reserveStack() {
    UnitLoader jar = loader;
    if (jar != null) {
      jar.stackProbe().reserve();
    }
  }

  /** Any thread. Once this is not null, the unit's calls do nothing and it is about to fail. */
  public final @Nullable Overrun overrun() {
    return overrun;
  }

  /** Any thread. */
  public final void markOverrun(Overrun what) {
    if (overrun == null) {
      overrun = what;
    }
    onChange();
  }

  /** Has something run once, when the current callback returns. */
  public final void afterCallback(Runnable action) {
    afterCallback = action;
    onChange();
  }

  /** Runs that, if there is any. */
  public final void flush() {
    Runnable pending = afterCallback;
    if (pending != null) {
      afterCallback = null;
      pending.run();
    }
  }

  /** Any thread. The unit has overrun, or there is something to {@link #flush}. */
  protected void onChange() {}

  /** Any thread. One callback's allowance, in nanoseconds, bytes or frames. */
  public abstract long allowance(Overrun of);

  /** The watchdog. The unit was cut off, and its thread has not come back from some call. */
  public abstract void stuck(CallbackSlot slot, long state);

  /** The unit's clock. */
  public abstract Instant now();

  /** Nanoseconds on a clock that never goes back. */
  public abstract long nanoTime();

  /** Random bits that depend on nothing the unit may not see. */
  public abstract long nextSeed();

  /** Gives the host one line of the unit's output. */
  public abstract void log(String line);

  /** Tells the host of something forbidden, before the unit can catch the exception. */
  public abstract void denied(String message);

  /** Lets go of all that the sandbox kept, and with it the jar's classes. */
  public final void clear() {
    statics = NO_STATICS;
    attachment = null;
    loader = null;
  }
}
