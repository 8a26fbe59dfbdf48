package io.defcon.internal.watchdog;

import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.UsageAccount;
import org.jspecify.annotations.Nullable;

/**
 * Charges what one thread has used since the last sample to whomever it is working for now. Over
 * many samples each pays its share. Used on the watchdog's thread.
 */
final class UsageSampler {
  private final CallbackSlot slot;
  private long cpuNanos;

  /** The thread's allocation that has been charged, apart from what was announced. */
  private long bytes;

  UsageSampler(CallbackSlot slot) {
    this.slot = slot;
    Usage now = Usage.of(slot.thread);
    cpuNanos = now.cpuNanos();
    bytes = now.bytes() - slot.announcedBytes;
  }

  /**
   * Gives the processor time since the last sample. Time that is nobody's is the runtime's own.
   * Allocation waits for the next payer.
   */
  long sample(Usage now, @Nullable UsageAccount payer) {
    long nanos = Math.max(0, now.cpuNanos() - cpuNanos);
    cpuNanos += nanos;
    if (payer != null) {
      long more = Math.max(0, now.bytes() - slot.announcedBytes - bytes);
      bytes += more;
      if (!payer.exact) {
        payer.charge(nanos, more);
      }
    }
    return nanos;
  }
}
