package io.defcon.internal.queue;

import io.defcon.SubscriptionOptions.Overflow;
import io.defcon.internal.apidata.OptionData;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a receiver that runs off the workers. Each subscription has a share in it. One that
 * has chosen a bound and a policy is held to those. For any other, the {@link #backlog} makes its
 * feeders wait. Thread-safe, with one consumer.
 *
 * @param <T> the type of the items
 */
public final class Mailbox<T> {
  /** What became of an offered item. */
  public enum Outcome {
    ACCEPTED,
    /** It was accepted, and the backlog decides whether its feeders must wait. */
    QUEUED,
    /** It, or an older one, was dropped as the share's policy says. */
    DROPPED,
    /** There is no room, and the policy is to fail. */
    FULL
  }

  /** One subscription's share. */
  public final class Share {
    /** The part whose value it conflates by, if any. */
    public final @Nullable String conflatedBy;

    private final int size;

    /** Null if its feeders wait. */
    private final @Nullable Overflow overflow;

    private final Map<Long, Entry<T>> waiting = new LinkedHashMap<>();
    private final Map<Object, Entry<T>> byKey = new HashMap<>();

    private Share(OptionData<?, Overflow> options, @Nullable Overflow otherwise) {
      this.conflatedBy = options.conflatedBy;
      this.size = options.mailboxSize == 0 ? capacity : options.mailboxSize;
      this.overflow =
          options.overflow != null
              ? options.overflow
              : conflatedBy != null ? Overflow.DROP_OLDEST : otherwise;
    }

    /** Queues an item, and takes out a waiting one that has the same key. */
    public Outcome offer(@Nullable Object key, Backlog.Weight weight, T item) {
      return Mailbox.this.offer(this, key, weight, item);
    }

    private boolean drops() {
      return overflow == Overflow.DROP_OLDEST || overflow == Overflow.DROP_NEWEST;
    }
  }

  private record Entry<T>(
      long serial,
      T item,
      Mailbox<T>.@Nullable Share share,
      @Nullable Object key,
      Backlog.Weight weight) {}

  private static final Backlog.Weight NONE = new Backlog.Weight(0, 0);

  /** The events in all its shares. */
  public final Backlog backlog;

  private final Map<Long, Entry<T>> entries = new LinkedHashMap<>();
  private final int capacity;
  private final OffWorkerActivity activity;
  private final Runnable waker;
  private @Nullable Consumer<T> heir;
  private @Nullable T urgent;
  private long serials;
  private long lastTaken = -1;
  private int inSharesThatKeepAll;
  private boolean awake;
  private boolean closed;

  /** Makes one that calls {@code waker} whenever the consumer has work again. */
  public Mailbox(int capacity, Backlog backlog, OffWorkerActivity activity, Runnable waker) {
    this.backlog = backlog;
    this.capacity = capacity;
    this.activity = activity;
    this.waker = waker;
  }

  /** A share for a subscription with these options. In a simulation no feeder can wait. */
  public Share newShare(OptionData<?, Overflow> options, boolean simulated) {
    return new Share(options, simulated ? Overflow.FAIL : null);
  }

  private Outcome offer(Share share, @Nullable Object key, Backlog.Weight weight, T item) {
    Outcome outcome = share.drops() ? Outcome.ACCEPTED : Outcome.QUEUED;
    boolean wake;
    synchronized (this) {
      Entry<T> same = share.byKey.get(key);
      if (same != null) {
        remove(same);
      }
      while (isFull(share, weight)) {
        if (share.overflow != Overflow.DROP_OLDEST || share.waiting.isEmpty()) {
          return share.overflow == Overflow.FAIL ? Outcome.FULL : Outcome.DROPPED;
        }
        remove(oldest(share.waiting));
        outcome = Outcome.DROPPED;
      }
      wake = append(new Entry<>(serials++, item, share, key, weight));
    }
    wakeIf(wake);
    return outcome;
  }

  private boolean isFull(Share share, Backlog.Weight weight) {
    return share.overflow != null
        && (share.waiting.size() >= share.size
            || backlog.events() >= capacity
            || (share.drops() && backlog.lacksRoomFor(weight)));
  }

  /** Queues an item that counts against no bound. */
  public void post(T item) {
    boolean wake;
    synchronized (this) {
      wake = append(new Entry<>(serials++, item, null, null, NONE));
    }
    wakeIf(wake);
  }

  /** The same, ahead of all that waits. There is one such place, and the last to ask has it. */
  public void postFirst(T item) {
    boolean wake;
    synchronized (this) {
      urgent = closed ? null : item;
      wake = !closed && rouse();
    }
    wakeIf(wake);
  }

  /** The next item. After a null the consumer must not call again until it is woken. */
  public synchronized @Nullable T poll() {
    T ahead = urgent;
    urgent = null;
    if (ahead != null) {
      return ahead;
    } else if (entries.isEmpty()) {
      rest();
      return null;
    }
    Entry<T> first = oldest(entries);
    remove(first);
    lastTaken = first.serial;
    return first.item;
  }

  /** Whether nothing waits. Unlike the backlog, it never shows an offer half made. */
  public synchronized boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Drops what a cancelled subscription has waiting. */
  public synchronized void clear(Share share) {
    while (!share.waiting.isEmpty()) {
      remove(oldest(share.waiting));
    }
  }

  /** Drops the events that wait, and says how many they were. */
  public synchronized int discard() {
    List<Entry<T>> events = entries.values().stream().filter(each -> each.share != null).toList();
    events.forEach(this::remove);
    return events.size();
  }

  /** As {@link #close}, but gives away the events that wait, and any that come later. */
  public synchronized void closeInto(Consumer<T> to) {
    entries.values().stream()
        .filter(each -> each.share != null)
        .forEach(each -> to.accept(each.item));
    heir = to;
    close();
  }

  /** Drops everything for good. A consumer that is stuck no longer keeps the runtime busy. */
  public synchronized void close() {
    List.copyOf(entries.values()).forEach(this::remove);
    urgent = null;
    rest();
    closed = true;
  }

  /** Whether events wait for a subscription that has not chosen to drop any. */
  synchronized boolean wantsAll() {
    return inSharesThatKeepAll > 0;
  }

  /** A consumer is done with one item when it asks for the next. */
  synchronized BooleanSupplier mark() {
    long next = serials;
    return () -> {
      synchronized (this) {
        return !awake || lastTaken >= next;
      }
    };
  }

  private void rest() {
    if (awake) {
      awake = false;
      activity.awake.remove(this);
      activity.end();
    }
  }

  private boolean append(Entry<T> entry) {
    if (closed) {
      if (heir != null && entry.share != null) {
        heir.accept(entry.item);
      }
      return false;
    }
    entries.put(entry.serial, entry);
    if (entry.share != null) {
      backlog.add(entry.weight);
      inSharesThatKeepAll += entry.share.drops() ? 0 : 1;
      entry.share.waiting.put(entry.serial, entry);
      if (entry.key != null) {
        entry.share.byKey.put(entry.key, entry);
      }
    }
    return rouse();
  }

  private boolean rouse() {
    if (awake) {
      return false;
    }
    awake = true;
    activity.awake.add(this);
    activity.begin();
    return true;
  }

  private Entry<T> oldest(Map<Long, Entry<T>> among) {
    return among.values().iterator().next();
  }

  private void remove(Entry<T> entry) {
    entries.remove(entry.serial);
    if (entry.share != null) {
      backlog.remove(entry.weight);
      inSharesThatKeepAll -= entry.share.drops() ? 0 : 1;
      entry.share.waiting.remove(entry.serial);
      entry.share.byKey.remove(entry.key);
    }
  }

  /** Outside the lock, because in a simulation the waker waits for the consumer. */
  private void wakeIf(boolean wake) {
    if (wake) {
      waker.run();
    }
  }
}
