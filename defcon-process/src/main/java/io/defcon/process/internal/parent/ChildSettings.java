package io.defcon.process.internal.parent;

import io.defcon.internal.childjvm.TransferAccess;
import java.time.Duration;

/** What the host chose for a child JVM. */
public record ChildSettings(String name, int heapMib, Duration patience) {
  long heapBytes() {
    return (long) heapMib << 20;
  }

  /** The subject of a message about it. */
  String subject() {
    return "The child JVM '" + TransferAccess.oneLine(name) + "'";
  }

  Thread newThread(String job, Runnable body) {
    Thread thread =
        new Thread(null, body, "defcon-" + job + "-" + TransferAccess.oneLine(name), 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
