package io.defcon.internal.sandbox;

import org.jspecify.annotations.Nullable;

/** What the watchdog asks and tells of the worker that a thread runs. On the watchdog's thread. */
public interface Supervisor {
  /** Whose subscription is having its turn, if anyone's. It reads without a lock, so it can err. */
  @Nullable UsageAccount inTurn();

  /** Whether its input has been slow for a while, so that work which can wait may be done now. */
  boolean hasLeisure();

  /**
   * Takes one sample: whom the thread was working for, how long that stands for, and how much of
   * that time it ran or chose to wait.
   */
  void sampled(CallbackSlot slot, @Nullable UsageAccount payer, long nanos, long ownNanos);
}
