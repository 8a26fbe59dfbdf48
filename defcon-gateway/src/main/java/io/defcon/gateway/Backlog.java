package io.defcon.gateway;

import java.util.IdentityHashMap;

/** The memory that some messages take. A payload that they share counts once. Thread-safe. */
final class Backlog {
  /** A map never shrinks, so one that has had more is replaced when it is empty. */
  private static final int KEPT_ENTRIES = 256;

  private IdentityHashMap<Renderer.Payload, Integer> holders = new IdentityHashMap<>(4);
  private boolean grown;
  private volatile long bytes;

  long bytes() {
    return bytes;
  }

  /** What adding it would add. */
  synchronized long costOf(Message message) {
    return holders.containsKey(message.payload()) ? Message.OVERHEAD_BYTES : message.weight();
  }

  synchronized void add(Message message) {
    boolean first = holders.merge(message.payload(), 1, Integer::sum) == 1;
    bytes += first ? message.weight() : Message.OVERHEAD_BYTES;
    grown |= holders.size() > KEPT_ENTRIES;
  }

  synchronized void remove(Message message) {
    boolean last =
        holders.computeIfPresent(message.payload(), (any, count) -> count == 1 ? null : count - 1)
            == null;
    bytes -= last ? message.weight() : Message.OVERHEAD_BYTES;
    if (grown && holders.isEmpty()) {
      holders = new IdentityHashMap<>(4);
      grown = false;
    }
  }
}
