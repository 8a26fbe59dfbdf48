package io.defcon.internal.transfer;

import io.defcon.host.Port;
import io.defcon.internal.port.PortGroup;
import io.defcon.internal.queue.Backlog;

/**
 * The count of a queue of the host's whose events are bytes already, such as a gateway's messages.
 * Unlike a {@link BlockingBacklog} it makes nobody wait: when it is full, its owner must drop some.
 * Thread-safe.
 */
public final class ByteBacklog {
  private final Backlog backlog;

  /**
   * Whether the runtime counts it. Then it is there as one event, so that closing, which looks for
   * progress in the events that wait, is not misled by those that no worker will take.
   */
  private final boolean isWhole;

  /** Guarded by this. */
  private int events;

  ByteBacklog(Backlog backlog, boolean isWhole) {
    this.backlog = backlog;
    this.isWhole = isWhole;
  }

  /** For some of what one from {@link EventTransfer#byteBacklog} counts, so it adds to no total. */
  public static ByteBacklog part(long maxBytes) {
    return new ByteBacklog(
        new Backlog(new Backlog.Total(Long.MAX_VALUE), Integer.MAX_VALUE, maxBytes), false);
  }

  /** Shows it in a port's account. */
  public void chargeTo(Port port) {
    PortGroup.of(port).addBlocking(backlog);
  }

  /** Counts an event in. */
  public synchronized void add(long bytes) {
    if (events++ > 0 && isWhole) {
      backlog.resize(bytes);
    } else {
      backlog.add(new Backlog.Weight(bytes, 0));
    }
  }

  /** Counts one out. */
  public synchronized void remove(long bytes) {
    if (--events > 0 && isWhole) {
      backlog.resize(-bytes);
    } else {
      backlog.remove(new Backlog.Weight(bytes, 0));
    }
  }

  /** Whether it is at its limit, or at its share once the runtime's backlogs are at theirs. */
  public boolean isFull() {
    return backlog.isFull();
  }

  /** What it counts now. */
  public long bytes() {
    return backlog.bytes();
  }
}
