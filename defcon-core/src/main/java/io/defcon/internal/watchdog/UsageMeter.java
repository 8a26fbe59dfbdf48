package io.defcon.internal.watchdog;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.sandbox.UsageAccount;

/** Measures callbacks one by one, for an account that is exact. */
public final class UsageMeter {
  private static final ThreadLocal<Usage> AT_BEGINNING = new ThreadLocal<>();

  private UsageMeter() {}

  /** A callback begins on this thread. */
  public static void begin() {
    AT_BEGINNING.set(Usage.of(Thread.currentThread()));
  }

  /** It ends. */
  public static void end(UsageAccount payer) {
    Usage now = Usage.of(Thread.currentThread());
    Usage then = requireNonNull(AT_BEGINNING.get());
    payer.charge(now.cpuNanos() - then.cpuNanos(), now.bytes() - then.bytes());
  }
}
