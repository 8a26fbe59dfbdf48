package io.defcon.node.internal.history;

import io.defcon.Part;
import io.defcon.internal.childjvm.RetainedSize;
import io.defcon.node.internal.trust.Peer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The latest events to have crossed, so that a later state can find its event. Thread-safe. */
public final class CrossedEventCache {
  private static final long MAX_WEIGHT = 64 << 20;

  /** Ids that differ by more are of different starts. */
  private static final long FAR_APART = 1L << 40;

  private final int capacity;

  /**
   * For each peer, by the low bits of the id and by whose event it is. Ids are counted, so they
   * collide only if the peer wants its own events forgotten.
   */
  private final @Nullable CrossedEvent[][] slots;

  private final int mask;
  private final Queue<CrossedEvent> oldestFirst = new ArrayDeque<>();
  private long weight;

  public CrossedEventCache(int capacity, int peers) {
    this.capacity = capacity;
    this.mask = 2 * Integer.highestOneBit(Math.max(1, capacity - 1)) - 1;
    this.slots = new CrossedEvent[peers][2 * (mask + 1)];
  }

  public synchronized @Nullable CrossedEvent find(Peer peer, long id, boolean home) {
    CrossedEvent found = slotsOf(peer)[slot(id, home)];
    return found != null && found.id == id ? found : null;
  }

  /** Notes a step of that many bytes. One that was forgotten is remembered again. */
  @SuppressWarnings("ReferenceEquality")
  public synchronized void remember(CrossedEvent crossed, long bytes) {
    if (crossed.weight == 0) {
      CrossedEvent other = slotsOf(crossed.peer)[slot(crossed.id, crossed.home)];
      // An old event that comes again does not put a later one out.
      if (other == null || other.id - crossed.id <= 0 || other.id - crossed.id > FAR_APART) {
        slotsOf(crossed.peer)[slot(crossed.id, crossed.home)] = crossed;
      }
      oldestFirst.add(crossed);
    }
    crossed.weight += bytes + 1;
    weight += bytes + 1;
    while (oldestFirst.size() > capacity || weight > MAX_WEIGHT) {
      CrossedEvent oldest = oldestFirst.remove();
      @Nullable CrossedEvent[] ofPeer = slotsOf(oldest.peer);
      if (ofPeer[slot(oldest.id, oldest.home)] == oldest) {
        ofPeer[slot(oldest.id, oldest.home)] = null;
      }
      weight -= oldest.weight;
      oldest.weight = 0;
    }
  }

  /** Counts a state with parts that did not cross, which a remembered event keeps alive too. */
  public void weigh(CrossedEvent crossed, List<? extends Part> state) {
    long bytes = 0;
    for (int i = 0; i < state.size() && bytes <= MAX_WEIGHT; i++) {
      bytes += RetainedSize.of(state.get(i).data(), MAX_WEIGHT);
    }
    synchronized (this) {
      if (crossed.weight > 0 && bytes > crossed.weight) {
        remember(crossed, bytes - crossed.weight);
      }
    }
  }

  private @Nullable CrossedEvent[] slotsOf(Peer peer) {
    return slots[peer.index];
  }

  private int slot(long id, boolean home) {
    return 2 * (int) (id & mask) + (home ? 1 : 0);
  }
}
