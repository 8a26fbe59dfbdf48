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
 * The queue of a receiver that runs off the workers. Each subscription has a lane in it. One that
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
    /** It, or an older one, was dropped as the lane's policy says. */
    DROPPED,
    /** There is no room, and the policy is to fail. */
    FULL
  }

  /** One subscription's share. */
  public final class Lane {
    /** The part whose value it conflates by, if any. */
    public final @Nullable String conflatedBy;

    private final int size;

    /** Null if its feeders wait. */
    private final @Nullable Overflow overflow;

    private final Map<Long, Letter> waiting = new LinkedHashMap<>();
    private final Map<Object, Letter> byKey = new HashMap<>();

    private Lane(OptionData<?, Overflow> options, @Nullable Overflow otherwise) {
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

  private final class Letter {
    final long serial = serials++;
    final @Nullable Lane lane;
    final @Nullable Object key;
    final T item;
    final Backlog.Weight weight;

    Letter(T item, @Nullable Lane lane, @Nullable Object key, Backlog.Weight weight) {
      this.weight = weight;
      this.item = item;
      this.lane = lane;
      this.key = key;
    }
  }

  private static final Backlog.Weight NONE = new Backlog.Weight(0, 0);

  /** The events in all its lanes. */
  public final Backlog backlog;

  private final Map<Long, Letter> letters = new LinkedHashMap<>();
  private final int capacity;
  private final Activity activity;
  private final Runnable waker;
  private @Nullable Consumer<T> heir;
  private @Nullable T urgent;
  private long serials;
  private long lastTaken = -1;
  private int inLanesThatKeepAll;
  private boolean awake;
  private boolean closed;

  /** Makes one that calls {@code waker} whenever the consumer has work again. */
  public Mailbox(int capacity, Backlog backlog, Activity activity, Runnable waker) {
    this.backlog = backlog;
    this.capacity = capacity;
    this.activity = activity;
    this.waker = waker;
  }

  /** A lane for a subscription with these options. In a simulation no feeder can wait. */
  public Lane newLane(OptionData<?, Overflow> options, boolean simulated) {
    return new Lane(options, simulated ? Overflow.FAIL : null);
  }

  private Outcome offer(Lane lane, @Nullable Object key, Backlog.Weight weight, T item) {
    Outcome outcome = lane.drops() ? Outcome.ACCEPTED : Outcome.QUEUED;
    boolean wake;
    synchronized (this) {
      Letter same = lane.byKey.get(key);
      if (same != null) {
        remove(same);
      }
      while (isFull(lane, weight)) {
        if (lane.overflow != Overflow.DROP_OLDEST || lane.waiting.isEmpty()) {
          return lane.overflow == Overflow.FAIL ? Outcome.FULL : Outcome.DROPPED;
        }
        remove(oldest(lane.waiting));
        outcome = Outcome.DROPPED;
      }
      wake = append(new Letter(item, lane, key, weight));
    }
    wakeIf(wake);
    return outcome;
  }

  private boolean isFull(Lane lane, Backlog.Weight weight) {
    return lane.overflow != null
        && (lane.waiting.size() >= lane.size
            || backlog.events() >= capacity
            || (lane.drops() && backlog.lacksRoomFor(weight)));
  }

  /** Queues an item that counts against no bound. */
  public void post(T item) {
    boolean wake;
    synchronized (this) {
      wake = append(new Letter(item, null, null, NONE));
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
    } else if (letters.isEmpty()) {
      rest();
      return null;
    }
    Letter first = oldest(letters);
    remove(first);
    lastTaken = first.serial;
    return first.item;
  }

  /** Whether nothing waits. Unlike the backlog, it never shows an offer half made. */
  public synchronized boolean isEmpty() {
    return letters.isEmpty();
  }

  /** Drops what a cancelled subscription has waiting. */
  public synchronized void clear(Lane lane) {
    while (!lane.waiting.isEmpty()) {
      remove(oldest(lane.waiting));
    }
  }

  /** Drops the events that wait, and says how many they were. */
  public synchronized int discard() {
    List<Letter> events = letters.values().stream().filter(each -> each.lane != null).toList();
    events.forEach(this::remove);
    return events.size();
  }

  /** As {@link #close}, but gives away the events that wait, and any that come later. */
  public synchronized void closeInto(Consumer<T> to) {
    letters.values().stream()
        .filter(each -> each.lane != null)
        .forEach(each -> to.accept(each.item));
    heir = to;
    close();
  }

  /** Drops everything for good. A consumer that is stuck no longer keeps the runtime busy. */
  public synchronized void close() {
    List.copyOf(letters.values()).forEach(this::remove);
    urgent = null;
    rest();
    closed = true;
  }

  /** Whether events wait for a subscription that has not chosen to drop any. */
  synchronized boolean wantsAll() {
    return inLanesThatKeepAll > 0;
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

  private boolean append(Letter letter) {
    if (closed) {
      if (heir != null && letter.lane != null) {
        heir.accept(letter.item);
      }
      return false;
    }
    letters.put(letter.serial, letter);
    if (letter.lane != null) {
      backlog.add(letter.weight);
      inLanesThatKeepAll += letter.lane.drops() ? 0 : 1;
      letter.lane.waiting.put(letter.serial, letter);
      if (letter.key != null) {
        letter.lane.byKey.put(letter.key, letter);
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

  private Letter oldest(Map<Long, Letter> among) {
    return among.values().iterator().next();
  }

  private void remove(Letter letter) {
    letters.remove(letter.serial);
    if (letter.lane != null) {
      backlog.remove(letter.weight);
      inLanesThatKeepAll -= letter.lane.drops() ? 0 : 1;
      letter.lane.waiting.remove(letter.serial);
      letter.lane.byKey.remove(letter.key);
    }
  }

  /** Outside the lock, because in a simulation the waker waits for the consumer. */
  private void wakeIf(boolean wake) {
    if (wake) {
      waker.run();
    }
  }
}
