package io.defcon.internal.watchdog;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/**
 * What a thread has used since it began.
 *
 * @param cpuNanos processor time
 * @param bytes allocation
 */
record Usage(long cpuNanos, long bytes) {
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  /** Whether it sleeps, waits for a lock, or is in a call such as a read from a socket. */
  @SuppressWarnings("deprecation") // threadId needs JDK 19.
  static boolean isWaiting(Thread thread) {
    ThreadInfo info = THREADS.getThreadInfo(thread.getId());
    return info != null && (info.getThreadState() != Thread.State.RUNNABLE || info.isInNative());
  }

  /** Switches the JVM's counters on again if something has switched them off. */
  @SuppressWarnings("deprecation") // threadId needs JDK 19.
  static Usage of(Thread thread) {
    if (!THREADS.isThreadCpuTimeEnabled() || !THREADS.isThreadAllocatedMemoryEnabled()) {
      THREADS.setThreadCpuTimeEnabled(true);
      THREADS.setThreadAllocatedMemoryEnabled(true);
    }
    return new Usage(
        THREADS.getThreadCpuTime(thread.getId()), THREADS.getThreadAllocatedBytes(thread.getId()));
  }
}
