package io.defcon.internal.queue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Counts the work that is under way off the workers, so that idleness can be detected. */
public final class OffWorkerActivity {
  /** The low half counts work under way; the high half counts work ever begun. */
  private final AtomicLong state = new AtomicLong();

  /** The mailboxes whose consumers have work. */
  final Set<Mailbox<?>> awake = ConcurrentHashMap.newKeySet();

  /**
   * Says, when asked later, whether all that is in a mailbox now has been handled.
   *
   * @param all whether that includes the mailboxes that drop events when they are full
   */
  public BooleanSupplier markMailboxes(boolean all) {
    List<BooleanSupplier> marks =
        awake.stream().filter(mailbox -> all || mailbox.wantsAll()).map(Mailbox::mark).toList();
    return () -> marks.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  /** Drops the events in all mailboxes, and says how many they were. */
  public long discardMail() {
    return awake.stream().mapToLong(Mailbox::discard).sum();
  }

  /** Notes that a thread has work. */
  public void begin() {
    state.addAndGet((1L << Integer.SIZE) + 1);
  }

  /** Notes that it has finished. */
  public void end() {
    state.decrementAndGet();
  }

  /** -1 while there is work; otherwise a number that changes whenever there has been some. */
  public long idleStamp() {
    long now = state.get();
    return (int) now != 0 ? -1 : now >>> Integer.SIZE;
  }
}
