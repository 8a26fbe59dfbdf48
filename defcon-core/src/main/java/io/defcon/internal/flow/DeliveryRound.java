package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.filter.Bound;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.TruthValue;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartments;
import io.defcon.internal.sandbox.UnitThread;
import org.jspecify.annotations.Nullable;

/**
 * One state of an event on its way round one worker's subscriptions. Every delivery is decided
 * here.
 *
 * <p>First the index finds the subscriptions that might want the state. Then each is judged in its
 * turn, in one of two ways. If all that the index read has the state's first label, and the
 * subscription can see that label, an exact find is the answer. In every other case its filter is
 * tested on the parts that it can see. So a mistake in the index cannot tell a unit anything of a
 * hidden part's value.
 *
 * <p>It holds all that a new thread needs to go on, if a callback gets stuck. A worker uses one for
 * many states in turn.
 */
@SuppressWarnings("ReferenceEquality") // Equal objects that differ only miss the short way.
public class DeliveryRound extends IndexReading {
  private static final long ENDED = -1;

  /** The order of the newest subscription that gets the state. Those made later do not. */
  private long newest;

  /** The order of the last that has had its turn. */
  private long done = ENDED;

  /** The last that has been judged by itself. */
  private @Nullable LabelledSubscriber judged;

  /** Whether the index is to be searched again, as when someone has become able to see more. */
  private boolean stale;

  /** The last filter that was tested on the whole state, and the answer. */
  private @Nullable Condition tested;

  private @Nullable EventParts testedOn;
  private boolean held;

  /** Makes one that has no state yet. */
  public DeliveryRound() {}

  /** Begins on a state. Takes the order of the worker's newest subscription. */
  public final void begin(EventParts next, long newestOrder) {
    state = next;
    exact = next.revision() == 0; // Or an earlier state may have matched.
    newest = newestOrder;
    done = 0;
  }

  /** Takes over where another has got to, in an index whose subscriptions have the same orders. */
  public final void continueFrom(DeliveryRound other) {
    begin(other.state(), other.newest);
    done = other.done;
  }

  /** Any thread, though it can then err. Whose turn it is, unless that is a direct call. */
  public final @Nullable LabelledSubscriber inTurn() {
    LabelledSubscriber last = judged;
    return last != null && last.order == done ? last : null;
  }

  /** Ends it. It keeps the state alive until it begins on another. */
  public final void end() {
    done = ENDED;
  }

  /** Lets go of the state. */
  protected final void forget() {
    state = null;
    judged = null;
    tested = null;
    testedOn = null;
  }

  /** Whether it has begun on a state, and not ended. */
  public final boolean isRunning() {
    return done != ENDED;
  }

  /** The order of the newest subscription that gets the state. */
  public final long newest() {
    return newest;
  }

  /** The order of the last that has had its turn. */
  public final long done() {
    return done;
  }

  /** Notes that the unit whose callback is running has added a tag to its input label. */
  public final void noteNewReaderOf(Tag tag) {
    for (Column column : columns()) {
      stale |= label(column).secrecy().contains(tag);
    }
    if (stale) {
      UnitThread.slot().signal();
    }
  }

  /**
   * Gives each subscription that the index has found its turn, in the order they were made, unless
   * it has had one.
   *
   * @return false if it stopped for a new search: a unit raised its label, so a later subscription
   *     of its own may match after all
   */
  public final boolean run(SubscriberGroup found, DirectCalls calls) {

    if (found instanceof SubscriberRow row) {
      if (!runAtOnce(row, calls)) {
        run(row, newest, calls);
      }
    } else if (found instanceof LabelledSubscriber lone) {
      takeTurn(lone, calls);
    } else {
      runInOrder((GroupMerge) found, calls);
    }
    if (!stale) {
      return true;
    }
    stale = false;
    return false;
  }

  /** Each group runs until another has an older subscription than its next. */
  private void runInOrder(GroupMerge several, DirectCalls calls) {
    for (GroupMerge first = several; first != null && first.order <= newest && !stale; ) {
      GroupMerge others = first.others();
      boolean more = false;
      if (first.group instanceof SubscriberRow row) {
        long last = others == null ? newest : Math.min(others.order, newest);
        run(row, last, calls);
        more = first.advance(row, Math.max(done, last));
      } else {
        takeTurn((LabelledSubscriber) first.group, calls);
      }
      first = more ? first.with(others) : others;
    }
  }

  /** Most rows are one run of direct calls. False if some subscription has not had its turn. */
  private boolean runAtOnce(SubscriberRow row, DirectCalls calls) {
    int length = row.length;
    CallbackSlot slot =
        exact && done == 0 && row.bound == null && row.newest <= newest ? calls.open() : null;
    return slot != null && callEach(row, 0, length, slot, calls) == length;
  }

  /** Runs a row up to an order. */
  private void run(SubscriberRow row, long last, DirectCalls calls) {
    double x = valueFor(row.bound);
    double y = valueFor(row.bound == null ? null : row.bound.next());
    long[] orders = row.orders;
    int end = row.after(last);
    for (int place = row.after(done); place < end && !stale; ) {
      int inside = exact && row.handlers[place] != null ? row.endOfInside(place, end, x, y) : place;
      CallbackSlot slot = inside > place ? calls.open() : null;
      int next = slot == null ? place : callEach(row, place, inside, slot, calls);
      if (next == place) {
        takeTurn(row.isOutside(place, x, y) ? null : row.subscribers[place], calls);
        next++;
      }
      place = next;
      if (row.orders != orders) { // A callback has made the row move its subscriptions.
        orders = row.orders;
        end = row.after(last);
        place = row.after(done);
      }
    }
  }

  /**
   * Calls handlers for as long as their units plainly see the first label, which is all that the
   * index has read. Gives the next place.
   */
  private int callEach(SubscriberRow row, int from, int to, CallbackSlot slot, DirectCalls calls) {
    long[] orders = row.orders;
    @Nullable EventHandler[] handlers = row.handlers;
    @Nullable Principal[] units = row.units;
    @Nullable HandlerCaller[] callers = row.callers;
    int frames = row.frames;
    EventParts delivered = state();
    Object secrecy = API.secrecy(plainLabel());
    Object integrity = API.integrity(plainLabel());
    int place = from;
    slot.begin();
    for (; place < to; place++) {
      EventHandler handler = handlers[place];
      Principal unit = units[place];
      if (handler == null || !requireNonNull(unit).seesPlainly(secrecy, integrity)) {
        break;
      }
      done = orders[place];
      call(unit, requireNonNull(callers[place]), handler, delivered, slot, frames);
      if (slot.returnedAndBegin()) {
        unit.finishDelivery();
        stale |= calls.afterTurn();
        return place + 1;
      }
    }
    slot.rest();
    return place;
  }

  /**
   * Runs a handler in a callback that has begun, for a unit that sees the state's first label. If
   * more comes of it than usual, the slot is signalled.
   */
  private static void call(
      Principal unit,
      HandlerCaller caller,
      EventHandler handler,
      EventParts state,
      CallbackSlot slot,
      int frames) {
    unit.deliveries++;
    slot.set(unit.compartmentNumber, frames);
    try {
      caller.call(handler, unit, state);
    } catch (Throwable e) {
      slot.signal();
      unit.handlerThrew(e);
    }
  }

  private void takeTurn(@Nullable LabelledSubscriber subscriber, DirectCalls calls) {
    if (subscriber == null || subscriber.order <= done || subscriber.order > newest) {
      return;
    }
    done = subscriber.order;
    if (!exact || !isSettled(subscriber)) {
      judged = subscriber;
      offer(subscriber);
      stale |= calls.afterTurn();
      return;
    }
    Principal unit = requireNonNull(subscriber.principal);
    HandlerCaller caller = subscriber.caller;
    EventHandler handler = subscriber.handler;
    CallbackSlot slot = caller == null ? null : calls.open();
    if (slot == null || caller == null || handler == null) {
      judged = subscriber;
      hand(subscriber);
      stale |= calls.afterTurn();
      return;
    }
    slot.begin();
    call(unit, caller, handler, state(), slot, unit.quota.frames);
    if (slot.returned()) {
      unit.finishDelivery();
      stale |= calls.afterTurn();
    } else {
      slot.set(Compartments.NONE, 0);
    }
  }

  /** Whether the index's find is the answer. */
  private boolean isSettled(LabelledSubscriber subscriber) {
    return subscriber.exact
        && !subscriber.isCancelled()
        && (subscriber.bound == null || isWithin(subscriber.bound))
        && requireNonNull(subscriber.principal).sees(plainLabel(), subscriber.endorsers);
  }

  private boolean isWithin(Bound bound) {
    double value = valueFor(bound);
    return value > bound.low()
        && value < bound.high()
        && (bound.next() == null || isWithin(bound.next()));
  }

  /**
   * The number that a bound is about. NaN, which is neither inside nor outside, if it is in doubt.
   */
  private double valueFor(@Nullable Bound bound) {
    if (bound == null) {
      return 0;
    }
    double plain = state().plainNumber(bound.name());
    Column column = Double.isNaN(plain) ? find(bound.name()) : null;
    return column != null && isSimple(column) ? state().approximate(column) : plain;
  }

  /** Judges the state for one subscription by its filter, and hands it over if that matches. */
  public final void offer(LabelledSubscriber subscriber) {
    if (subscriber.isCancelled() || (subscriber.asPublished && state().revision() > 0)) {
      return;
    }
    Principal principal = subscriber.principal;
    if (principal == null
        || subscriber.routing() != null
        || (isFor(subscriber, principal) && admits(subscriber.viewer()))) {
      hand(subscriber);
    }
  }

  /** If all parts have one label a receiver sees all or none, and those who see them agree. */
  private boolean isFor(LabelledSubscriber subscriber, Principal principal) {
    Label whole = state().revision() == 0 ? state().onlyLabel() : null;
    if (whole == null) {
      return History.firstMatches(state(), subscriber.condition, subscriber.viewer());
    } else if (!principal.sees(whole, subscriber.endorsers)) {
      return false;
    } else if (testedOn != state || subscriber.condition != tested) {
      held = subscriber.condition.test(state(), whole) == TruthValue.TRUE;
      tested = subscriber.condition;
      testedOn = state;
    }
    return held;
  }

  /**
   * Whether a receiver at this label is to be offered the state at all. Only a replay leaves any
   * out.
   */
  public boolean admits(Label viewer) {
    return true;
  }

  /** Gives the state to a subscription that has been judged to get it. */
  protected void hand(LabelledSubscriber subscriber) {
    subscriber.accept(this);
  }
}
