package io.defcon.remote.node;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The latest events to have crossed, so that a later state can find its event. Thread-safe. */
final class Crossings {
  private static final long MAX_WEIGHT = 64 << 20;

  private final int capacity;

  /**
   * For each peer, by the low bits of the id and by whose event it is. Ids are counted, so they
   * collide only if the peer wants its own events forgotten.
   */
  private final @Nullable Crossing[][] slots;

  private final int mask;
  private final Queue<Crossing> oldestFirst = new ArrayDeque<>();
  private long weight;

  Crossings(int capacity, int peers) {
    this.capacity = capacity;
    this.mask = 2 * Integer.highestOneBit(Math.max(1, capacity - 1)) - 1;
    this.slots = new Crossing[peers][2 * (mask + 1)];
  }

  synchronized @Nullable Crossing find(Peer peer, long id, boolean home) {
    Crossing found = slotsOf(peer)[slot(id, home)];
    return found != null && found.id == id ? found : null;
  }

  /** Notes a step of that many bytes. One that was forgotten is remembered again. */
  @SuppressWarnings("ReferenceEquality")
  synchronized void remember(Crossing crossing, long bytes) {
    if (crossing.weight == 0) {
      slotsOf(crossing.peer)[slot(crossing.id, crossing.home)] = crossing;
      oldestFirst.add(crossing);
    }
    crossing.weight += bytes + 1;
    weight += bytes + 1;
    while (oldestFirst.size() > capacity || weight > MAX_WEIGHT) {
      Crossing oldest = oldestFirst.remove();
      @Nullable Crossing[] ofPeer = slotsOf(oldest.peer);
      if (ofPeer[slot(oldest.id, oldest.home)] == oldest) {
        ofPeer[slot(oldest.id, oldest.home)] = null;
      }
      weight -= oldest.weight;
      oldest.weight = 0;
    }
  }

  private @Nullable Crossing[] slotsOf(Peer peer) {
    return slots[peer.index];
  }

  private int slot(long id, boolean home) {
    return 2 * (int) (id & mask) + (home ? 1 : 0);
  }
}
