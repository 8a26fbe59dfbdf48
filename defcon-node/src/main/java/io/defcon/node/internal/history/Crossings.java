package io.defcon.node.internal.history;

import io.defcon.Part;
import io.defcon.internal.childjvm.RetainedSize;
import io.defcon.node.internal.trust.Peer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The latest events to have crossed, so that a later state can find its event. Thread-safe. */
public final class Crossings {
  private static final long MAX_WEIGHT = 64 << 20;

  /** Ids that differ by more are of different starts. */
  private static final long FAR_APART = 1L << 40;

  private final int capacity;

  /**
   * For each peer, by the low bits of the id and by whose event it is. Ids are counted, so they
   * collide only if the peer wants its own events forgotten.
   */
  private final @Nullable Crossing[][] slots;

  private final int mask;
  private final Queue<Crossing> oldestFirst = new ArrayDeque<>();
  private long weight;

  public Crossings(int capacity, int peers) {
    this.capacity = capacity;
    this.mask = 2 * Integer.highestOneBit(Math.max(1, capacity - 1)) - 1;
    this.slots = new Crossing[peers][2 * (mask + 1)];
  }

  public synchronized @Nullable Crossing find(Peer peer, long id, boolean home) {
    Crossing found = slotsOf(peer)[slot(id, home)];
    return found != null && found.id == id ? found : null;
  }

  /** Notes a step of that many bytes. One that was forgotten is remembered again. */
  @SuppressWarnings("ReferenceEquality")
  public synchronized void remember(Crossing crossing, long bytes) {
    if (crossing.weight == 0) {
      Crossing other = slotsOf(crossing.peer)[slot(crossing.id, crossing.home)];
      // An old event that comes again does not put a later one out.
      if (other == null || other.id - crossing.id <= 0 || other.id - crossing.id > FAR_APART) {
        slotsOf(crossing.peer)[slot(crossing.id, crossing.home)] = crossing;
      }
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

  /** Counts a state with parts that did not cross, which a remembered event keeps alive too. */
  public void weigh(Crossing crossing, List<? extends Part> state) {
    long bytes = 0;
    for (int i = 0; i < state.size() && bytes <= MAX_WEIGHT; i++) {
      bytes += RetainedSize.of(state.get(i).data(), MAX_WEIGHT);
    }
    synchronized (this) {
      if (crossing.weight > 0 && bytes > crossing.weight) {
        remember(crossing, bytes - crossing.weight);
      }
    }
  }

  private @Nullable Crossing[] slotsOf(Peer peer) {
    return slots[peer.index];
  }

  private int slot(long id, boolean home) {
    return 2 * (int) (id & mask) + (home ? 1 : 0);
  }
}
