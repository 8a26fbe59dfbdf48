package io.defcon.internal.spi;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One unit instance, as the sandbox sees it. Used only on the thread that runs its callback. */
public abstract class Compartment {
  private static final Object[] NO_STATICS = {};

  /** The instance's copies of its jar's static fields: one holder for each class. */
  public @Nullable Object[] statics = NO_STATICS;

  /** What else the sandbox keeps for this instance. */
  public @Nullable Object attachment;

  /** Run once, when the current callback returns. */
  public @Nullable Runnable afterCallback;

  /** The instance whose callback this thread is running, if any. */
  public static @Nullable Compartment current() {
    return UnitThread.slot().current;
  }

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
  protected final void clearSandboxState() {
    statics = NO_STATICS;
    attachment = null;
  }
}
