package io.defcon.internal.ring;

import static java.util.Objects.requireNonNull;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What other threads send to one worker: a Disruptor ring, and an overflow behind it so that no
 * sender ever waits. Each sender's items stay in order.
 *
 * @param <T> the type of the items
 */
public final class Inbox<T> {
  private static final int LOOK_AHEAD = 32;

  private static final class Slot<T> {
    @Nullable T item;
  }

  /** The consumer's own state, in an object apart from what the senders read. */
  private static final class Cursor<T> {
    long taken = -1;
    long ready = -1;
    long claimed = -1;
    long shown = -1;

    /** Written so that the JIT keeps the reads. */
    @SuppressWarnings("UnusedVariable")
    int touched;

    /** Older than anything in the ring. */
    final Deque<T> held = new ArrayDeque<>();
  }

  private final RingBuffer<Slot<T>> ring;
  private final Sequence freed = new Sequence();

  /** An old value of {@link #freed}, which senders can read without disturbing the worker. */
  private final Sequence freedEarlier = new Sequence();

  private final Sequence heldSize = new Sequence(0);
  private final Deque<T> overflow = new ArrayDeque<>();
  private volatile int overflowSize;
  private final Cursor<T> cursor;
  private final ToIntFunction<T> touch;

  /** Takes the size of the ring, a power of two, and what reads an item into the cache. */
  public Inbox(int slots, ToIntFunction<T> touch) {
    this.touch = touch;
    // The worker does its own waiting, so it takes the strategy that costs senders nothing.
    ring = RingBuffer.createMultiProducer(Slot::new, slots, new BusySpinWaitStrategy());
    ring.addGatingSequences(freed);
    cursor = new Cursor<>();
  }

  /** Any thread. Includes a full fence, so the caller may then check whether the worker sleeps. */
  public void add(T item) {
    if (overflowSize == 0 && tryRing(item)) {
      return;
    }
    synchronized (overflow) {
      overflow.add(item);
      overflowSize = overflow.size();
    }
  }

  private boolean tryRing(T item) {
    try {
      long sequence = ring.tryNext();
      ring.get(sequence).item = item;
      ring.publish(sequence);
      return true;
    } catch (InsufficientCapacityException e) {
      return false;
    }
  }

  /** Any thread. Counts items that were taken since the last {@link #commit} as still waiting. */
  public long size() {
    long consumed = freed.get();
    return ring.getCursor() - consumed + overflowSize + heldSize.get();
  }

  /** Any thread. Whether {@link #size} is at least this. */
  public boolean holds(long items) {
    if (ring.getCursor() - freedEarlier.get() + overflowSize + heldSize.get() < items) {
      return false;
    }
    freedEarlier.set(freed.get());
    return size() >= items;
  }

  /** Any thread. Needs no {@link #commit}, but is exact only while the worker stands still. */
  public long untaken() {
    return ring.getCursor() - cursor.taken + overflowSize + cursor.held.size();
  }

  /** The worker. The next item, or null if none is ready. */
  public @Nullable T poll() {
    if (!cursor.held.isEmpty()) {
      return cursor.held.poll();
    }
    T item = pollRing();
    if (item == null && overflowSize != 0) {
      holdOverflow();
      return cursor.held.poll();
    }
    return item;
  }

  /** The worker. Some of the items that come next, unless an earlier call has given them. */
  public List<T> comingNext() {
    long last = Math.max(cursor.shown, cursor.taken);
    if (last >= cursor.ready) {
      return List.of();
    }
    List<T> items = new ArrayList<>(LOOK_AHEAD);
    while (last < cursor.ready) {
      items.add(requireNonNull(ring.get(++last).item));
    }
    cursor.shown = last;
    return items;
  }

  /** The worker. Frees the slots of the items taken. */
  public void commit() {
    if (heldSize.get() != cursor.held.size()) {
      heldSize.set(cursor.held.size());
    }
    freed.set(cursor.taken);
  }

  /** The worker. All that is waiting, for a look that takes nothing out. */
  public Collection<T> waiting() {
    for (T item = pollRing(); item != null; item = pollRing()) {
      cursor.held.add(item);
    }
    holdOverflow();
    commit();
    return cursor.held;
  }

  private @Nullable T pollRing() {
    long next = cursor.taken + 1;
    if (next > cursor.ready && !lookAhead()) {
      return null;
    }
    Slot<T> slot = ring.get(next);
    T item = slot.item;
    slot.item = null;
    cursor.taken = next;
    return item;
  }

  /** What another thread wrote is not in this one's cache. In a short loop, many misses overlap. */
  private boolean lookAhead() {
    long next = cursor.taken + 1;
    if (next > cursor.claimed) {
      cursor.claimed = ring.getCursor();
    }
    long last = Math.min(cursor.claimed, cursor.taken + LOOK_AHEAD);
    int sum = 0;
    for (; next <= last && ring.isAvailable(next); next++) {
      sum += touch.applyAsInt(requireNonNull(ring.get(next).item));
    }
    cursor.touched = sum;
    cursor.ready = next - 1;
    return cursor.ready > cursor.taken;
  }

  private void holdOverflow() {
    synchronized (overflow) {
      // A sender's earlier item may have claimed a slot that is not readable yet.
      if (ring.getCursor() == cursor.taken) {
        cursor.held.addAll(overflow);
        heldSize.set(cursor.held.size());
        overflow.clear();
        overflowSize = 0;
      }
    }
  }
}
