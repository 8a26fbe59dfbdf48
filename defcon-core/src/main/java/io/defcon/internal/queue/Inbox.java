package io.defcon.internal.queue;

import com.lmax.disruptor.Sequence;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What other threads send to one worker, in the order sent. No sender ever waits for room.
 *
 * <p>It is a chain of short arrays and not a ring. Each is new, so with the G1 collector a write to
 * it costs no fence and leaves no card to refine.
 *
 * @param <T> the type of the items
 */
public final class Inbox<T> {
  private static final int CHUNK = 256;
  private static final int SPINS_PER_YIELD = 16;
  private static final VarHandle ITEM = MethodHandles.arrayElementVarHandle(Object[].class);

  /** Twice the number of items ever added, plus 1 while a sender is adding another. */
  private final Sequence turn = new Sequence(0);

  /** The senders' own state. */
  private final End tail;

  /** How many had been taken at the last {@link #commit}. */
  private final Sequence committed = new Sequence(0);

  /** An old value of that, which senders can read without disturbing the worker. */
  private final Sequence committedEarlier = new Sequence(0);

  /** The worker's own state. */
  private final End head;

  /** One end of the chain, with room after it so that two threads never write one cache line. */
  @SuppressWarnings("unused")
  private static final class End {
    /** The place after the last item holds the next chunk. */
    @Nullable Object[] chunk;

    int place;

    /** How many items the earlier chunks had. Only the head counts. */
    long before;

    long padding0;
    long padding1;
    long padding2;
    long padding3;
    long padding4;
    long padding5;
    long padding6;

    End(@Nullable Object[] chunk) {
      this.chunk = chunk;
    }
  }

  /** Makes an empty one. */
  public Inbox() {
    tail = new End(new Object[CHUNK + 1]);
    head = new End(tail.chunk);
  }

  /** Any thread. Includes a full fence, so the caller may then check whether the worker sleeps. */
  public void add(T item) {
    long mine = takeTurn();
    long next = mine;
    try {
      if (tail.place == CHUNK) {
        Object[] chunk = new Object[CHUNK + 1];
        ITEM.setRelease(tail.chunk, CHUNK, chunk);
        tail.chunk = chunk;
        tail.place = 0;
      }
      ITEM.setRelease(tail.chunk, tail.place++, item);
      next += 2;
    } finally {
      turn.set(next);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The other sender may need this core to finish.
  private long takeTurn() {
    for (int tries = 1; ; tries++) {
      long now = turn.get() & ~1L;
      if (turn.compareAndSet(now, now + 1)) {
        return now;
      } else if (tries % SPINS_PER_YIELD == 0) {
        Thread.yield();
      } else {
        Thread.onSpinWait();
      }
    }
  }

  /** Any thread, though only the worker gets an exact answer. How many items have been taken. */
  public long taken() {
    return head.before + head.place;
  }

  private long added() {
    return (turn.get() + 1) >>> 1;
  }

  /** Any thread. Counts items that were taken since the last {@link #commit} as still waiting. */
  public long size() {
    long taken = committed.get();
    return added() - taken;
  }

  /** Any thread. Whether {@link #size} is at least this. */
  public boolean holds(long items) {
    if (added() - committedEarlier.get() < items) {
      return false;
    }
    committedEarlier.set(committed.get());
    return size() >= items;
  }

  /** Any thread. Needs no {@link #commit}, but is exact only while the worker stands still. */
  public long untaken() {
    return added() - taken();
  }

  /**
   * The worker. Whether {@link #poll} may give something. It reads nothing else that senders write.
   */
  public boolean isReady() {
    return ITEM.getAcquire(head.chunk, head.place) != null;
  }

  /** The worker. The next item, or null if none is ready. */
  @SuppressWarnings("unchecked") // Only a T is ever put there.
  public @Nullable T poll() {
    End end = head;
    if (end.place == CHUNK && !nextChunk()) {
      return null;
    }
    @Nullable Object[] chunk = end.chunk;
    int place = end.place;
    Object item = ITEM.getAcquire(chunk, place);
    if (item != null) {
      chunk[place] = null;
      end.place = place + 1;
    }
    return (T) item;
  }

  private boolean nextChunk() {
    Object[] next = (Object[]) ITEM.getAcquire(head.chunk, CHUNK);
    if (next != null) {
      head.chunk[CHUNK] = null; // A chunk that has grown old would keep all the later ones alive.
      head.chunk = next;
      head.before += CHUNK;
      head.place = 0;
    }
    return next != null;
  }

  /** The worker. Lets the senders see what has been taken. */
  public void commit() {
    if (committed.get() != taken()) {
      committed.set(taken());
    }
  }

  /** The worker. All that is waiting, for a look that takes nothing out. */
  public List<Object> waiting() {
    List<Object> items = new ArrayList<>();
    long most = untaken();
    @Nullable Object[] chunk = head.chunk;
    for (int place = head.place; items.size() < most; ) {
      Object item = ITEM.getAcquire(chunk, place);
      if (item == null) {
        break;
      } else if (place++ < CHUNK) {
        items.add(item);
      } else {
        chunk = (Object[]) item;
        place = 0;
      }
    }
    return items;
  }
}
