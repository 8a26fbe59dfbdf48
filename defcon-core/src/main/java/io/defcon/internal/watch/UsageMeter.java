package io.defcon.internal.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Adds up what some callbacks use. Thread-safe. */
public final class UsageMeter {
  private static final ThreadLocal<Usage> AT_BEGINNING = new ThreadLocal<>();

  private final AtomicLong cpuNanos = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();

  /** A callback begins on this thread. */
  public void begin() {
    AT_BEGINNING.set(Usage.of(Thread.currentThread()));
  }

  /** It ends. */
  public void end() {
    Usage now = Usage.of(Thread.currentThread());
    Usage then = requireNonNull(AT_BEGINNING.get());
    cpuNanos.addAndGet(now.cpuNanos() - then.cpuNanos());
    bytes.addAndGet(now.bytes() - then.bytes());
  }

  /** Their processor time. */
  public Duration cpuTime() {
    return Duration.ofNanos(cpuNanos.get());
  }

  /** Their allocation. */
  public long bytes() {
    return bytes.get();
  }
}
