package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.internal.filter.Bound;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Subscriptions in the order made, as columns, so that a delivery need not read the subscription
 * itself. Removal leaves a hole and growth makes new arrays, so a {@link DeliveryRound} can go on
 * reading those that it began with.
 */
final class SubscriberRow extends SubscriberGroup {
  /** The numbers for each subscription in {@link #limits}: two ends of two bounds. */
  private static final int LIMITS_EACH = 4;

  private static final int MAX_SCAN = 32;

  @Nullable LabelledSubscriber[] subscribers = {};
  long[] orders = {};

  /**
   * A subscription has these only while it is live, and nothing but its unit's label and the limits
   * stand between the row and its handler. Any other is judged by itself.
   */
  @Nullable EventHandler[] handlers = {};

  @Nullable Principal[] units = {};
  @Nullable HandlerCaller[] callers = {};

  /** Names the parts that the limits are for: those of the first subscription. */
  final @Nullable Bound bound;

  private double @Nullable [] limits;

  /** How much of the arrays is in use, holes included. */
  int length;

  int size;

  /** No order in it is greater. */
  long newest;

  /** The least depth of calls that one of those units is allowed. */
  int frames = Integer.MAX_VALUE;

  SubscriberRow(LabelledSubscriber first) {
    bound = first.bound;
    rebuild(2);
    add(first);
  }

  void add(LabelledSubscriber newer) {
    if (length == orders.length) {
      rebuild(2 * size + 1);
    }
    size++;
    newest = newer.order;
    append(newer);
  }

  private void append(LabelledSubscriber subscriber) {
    boolean fits = Bound.sameNames(subscriber.bound, bound);
    subscribers[length] = subscriber;
    orders[length] = subscriber.order;
    if (fits && subscriber.caller != null) {
      handlers[length] = subscriber.handler;
      callers[length] = subscriber.caller;
      Principal unit = requireNonNull(subscriber.principal);
      units[length] = unit;

      frames = Math.min(frames, unit.quota.frames);
    }
    Bound own = fits ? subscriber.bound : null;
    for (int i = LIMITS_EACH * length; limits != null && i < LIMITS_EACH * (length + 1); i += 2) {
      limits[i] = own == null ? Double.NEGATIVE_INFINITY : own.low();
      limits[i + 1] = own == null ? Double.POSITIVE_INFINITY : own.high();
      own = own == null ? null : own.next();
    }
    length++;
  }

  /** The first place from one on where two numbers are not strictly within the limits. */
  int endOfInside(int from, int to, double x, double y) {
    double[] all = limits;
    if (all == null) {
      return to;
    }
    int at = LIMITS_EACH * from;
    // A callback can end the run early, and what was scanned for it is then scanned again.
    int last = LIMITS_EACH * Math.min(to, from + MAX_SCAN);
    while (at < last && x > all[at] && x < all[at + 1] && y > all[at + 2] && y < all[at + 3]) {
      at += LIMITS_EACH;
    }
    return at / LIMITS_EACH;
  }

  /** Whether one is strictly beyond them. On a limit it is neither, and so is NaN. */
  boolean isOutside(int place, double x, double y) {
    int at = LIMITS_EACH * place;
    return limits != null
        && (x < limits[at] || x > limits[at + 1] || y < limits[at + 2] || y > limits[at + 3]);
  }

  /** The place of the first subscription that is newer than an order. */
  int after(long order) {
    if (order == 0) {
      return 0;
    } else if (order >= newest) {
      return length;
    }
    int place = Arrays.binarySearch(orders, 0, length, order);
    return place < 0 ? ~place : place + 1;
  }

  /** Returns how many are left. */
  int remove(LabelledSubscriber member) {
    int place = Arrays.binarySearch(orders, 0, length, member.order);
    subscribers[place] = null;
    handlers[place] = null;
    units[place] = null;
    callers[place] = null;
    size--;
    if (size > 0 && size < length / 2) {
      rebuild(size);
    }
    return size;
  }

  private void rebuild(int capacity) {
    // A round that still reads the old arrays would not hear of a later removal.
    Arrays.fill(handlers, null);
    @Nullable LabelledSubscriber[] old = subscribers;
    subscribers = new LabelledSubscriber[capacity];
    orders = new long[capacity];
    handlers = new EventHandler[capacity];
    units = new Principal[capacity];
    callers = new HandlerCaller[capacity];
    limits = bound == null ? null : new double[LIMITS_EACH * capacity];
    length = 0;
    for (LabelledSubscriber subscriber : old) {
      if (subscriber != null) {
        append(subscriber);
      }
    }
  }
}
