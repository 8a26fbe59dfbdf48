package io.defcon.process.internal.parent;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.UnitContext;
import io.defcon.internal.childjvm.JvmLost;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInBatch;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.Call;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Faults;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.References;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a unit in a child JVM. Each callback runs over there, while the calling thread
 * serves the unit's calls.
 */
final class Proxy implements StandIn {
  /** Those that the child applies, or uses to tell that a call cannot fail. */
  private static final List<Limit> COUNTS =
      List.of(
          Limit.CALLBACK_ALLOCATED_MIB,
          Limit.CALLBACK_FRAMES,
          Limit.PUBLISHES_PER_CALLBACK,
          Limit.TIMERS,
          Limit.PARTS_PER_EVENT,
          Limit.VALUE_MIB);

  /** The child's numbers for the unit and its jar, and the unit's class. */
  record Address(long unit, long jar, Class<?> type) {}

  /** Has the child run a callback, and gives the message that ends it. */
  private interface Exchange {
    Message run() throws IOException;
  }

  /** The handler of one of the unit's subscriptions. */
  record Handler(Proxy proxy, long subscription, boolean onlyReads)
      implements StandInBatch.Handler {
    @Override
    public void onEvent(Event event) {
      proxy.deliver(subscription, onlyReads, event);
    }

    @Override
    public StandInBatch newBatch() {
      return new DeliveryBatch(proxy.link);
    }
  }

  final StandInSupport anchor;
  final Holdings holdings;
  private final Link link;
  private final Address address;
  private final Ledger ledger;
  private final Map<String, Object> config;
  final long allowedNanos;
  private final BooleanSupplier hasOverrun;
  private final Channel.Addressee addressee;
  private @Nullable ContextCalls calls;

  /** Held throughout a callback, and shared with those that a pull unit's {@code run} lets in. */
  private @Nullable Line line;

  /** What ends each callback once a line has been dropped, since the two sides no longer agree. */
  private @Nullable Throwable ruin;

  /** What the runtime threw to unwind a pull unit. */
  private @Nullable Error stop;

  /** The open batch that has deliveries for it. */
  private volatile @Nullable DeliveryBatch batch;

  /** The same while the callback is one of those, and the line is that batch's. */
  private @Nullable DeliveryBatch serving;

  /** The running handler's event, if that has no number of its own. */
  @Nullable Event lent;

  private boolean inCallback;
  private boolean ended;

  Proxy(Link link, Address address, StandInSupport anchor, Ledger ledger, Duration patience) {
    this.link = link;
    this.address = address;
    this.anchor = anchor;
    this.ledger = ledger;
    this.config = anchor.config();
    this.holdings = new Holdings(ledger, JarImage.shared(ChildSite.jarOf(address.type)));
    this.allowedNanos =
        halfRange(anchor.limits().time(Limit.CALLBACK_CPU_TIME)) + halfRange(patience);
    this.hasOverrun = anchor::hasOverrun;
    this.addressee = (kind, number) -> holdings;
    ledger.share(config);
  }

  private static long halfRange(Duration time) {
    return Math.min(TimeUnit.NANOSECONDS.convert(time), Long.MAX_VALUE / 2);
  }

  @Override
  public void start(UnitContext context) {
    ContextCalls made = new ContextCalls(this, context, ChildSite.jarOf(address.type));
    calls = made;
    callback(
        Kind.START,
        out -> {
          out.add(made.labelRoom());
          Views.write(config, out);
        });
  }

  @Override
  public void onEvent(Event event) {
    deliver(0, false, event);
  }

  private void deliver(long subscription, boolean onlyReads, Event event) {
    lent = onlyReads ? event : null;
    try {
      callback(
          () -> {
            DeliveryBatch ahead = batch;
            Line queued = ahead == null ? null : ahead.take(this, subscription, event);
            if (queued != null) {
              serving = ahead;
              line = queued;
              return serve(queued);
            }
            return exchange(
                Kind.DELIVER,
                out -> {
                  out.add(subscription);
                  Views.write(event, onlyReads, holdings, out);
                });
          });
    } finally {
      lent = null;
    }
  }

  long number() {
    return address.unit;
  }

  boolean canJoin(Link child) {
    return child == link && ruin == null;
  }

  /** False if it is in that batch already. */
  boolean join(DeliveryBatch ahead) {
    if (batch == ahead) {
      return false;
    }
    batch = ahead;
    holdings.running();
    return true;
  }

  /** The child runs ahead of the worker, so only now has all that the unit sent been served. */
  void leaveBatch() {
    batch = null;
    holdings.settled();
  }

  void countTag() {
    if (serving != null) {
      serving.countTag();
    }
  }

  long tagId(int place) throws WireException {
    if (serving == null) {
      throw new WireException("a tag's id came from no batch");
    }
    return serving.tagId(place);
  }

  void fire(long timer) {
    callback(Kind.FIRE, out -> out.add(timer));
  }

  @Override
  public void run(PullContext context) {
    callback(Kind.RUN, out -> {});
  }

  @Override
  public Object snapshot() {
    try {
      return callback(Kind.SNAPSHOT, out -> {}).take(Object.class);
    } catch (WireException e) {
      throw new JvmLost(link.failure(e));
    }
  }

  @Override
  public void onStop() {
    callback(Kind.STOP, out -> {});
  }

  private Message callback(Kind kind, Consumer<List<@Nullable Object>> arguments) {
    return callback(() -> exchange(kind, arguments));
  }

  /** Gives the results, or throws what the unit threw. */
  private Message callback(Exchange exchange) {
    boolean outermost = line == null;
    checkUnruined();
    enter();
    Throwable fault;
    try {
      Message end = exchange.run();
      if (end.kind() == Kind.DONE) {
        return end;
      }
      fault = faultIn(end);
    } catch (Line.Unwanted e) {
      fault = drop(new IllegalStateException("The unit passed a limit."));
    } catch (IOException e) {
      DeliveryBatch broken = batch;
      if (broken != null) {
        broken.abandon();
      }
      fault = drop(new JvmLost(link.failure(e)));
    } catch (JvmLost e) {
      fault = drop(e);
    } catch (RuntimeException | Error e) {
      fault = drop(e);
      anchor.lose(new IllegalStateException("A call from the child JVM failed.", e));
    } finally {
      if (outermost) {
        leave();
      }
    }
    throw Faults.raise(fault);
  }

  private Message exchange(Kind kind, Consumer<List<@Nullable Object>> arguments)
      throws IOException {
    link.keepUp();
    Line own = line != null ? line : link.borrow();
    line = own;
    own.allow(allowedNanos, hasOverrun);
    if (kind == Kind.START) {
      own.channel.send(Kind.CREATE, address.unit, description(), References.NONE);
    }
    List<@Nullable Object> values = new ArrayList<>();
    requireNonNull(calls).addClocks(values);
    arguments.accept(values);
    holdings.running();
    own.channel.send(kind, address.unit, values, holdings);
    return serve(own);
  }

  /** Makes the unit's calls until its callback ends. */
  private Message serve(Line own) throws IOException {
    long unanswered = 0;
    while (true) {
      Message message = own.channel.receive(addressee, this::checkWanted);
      if (message.kind() != Kind.ASK && message.kind() != Kind.TELL) {
        if (serving != null) {
          serving.ended(message);
        } else {
          holdings.settled();
        }
        checkWanted(message.kind());
        return message;
      }
      checkWanted(message.kind());
      if (message.kind() == Kind.ASK) {
        answer(message, own);
        unanswered = 0;
      } else if (unanswered > Call.MAX_UNANSWERED && Call.of(message).isOnEvent()) {
        throw new WireException("it does not wait for answers");
      } else {
        unanswered += obey(message);
      }
    }
  }

  private void checkWanted(Kind kind) throws Line.Unwanted {
    if (serving != null && kind == Kind.ASK) {
      serving.asked();
    }
    if (anchor.hasOverrun()) {
      throw new Line.Unwanted();
    }
  }

  private List<Object> description() {
    Limits limits = anchor.limits();
    List<Object> values =
        new ArrayList<>(
            List.of(address.jar, address.type.getName(), limits.time(Limit.CALLBACK_CPU_TIME)));
    COUNTS.forEach(limit -> Collections.addAll(values, limit, limits.count(limit)));
    return values;
  }

  /** The unit has gone on as if the call had worked, so it fails if it did not. */
  private long obey(Message message) throws IOException {
    Call call = Call.of(message);
    if (call == Call.GET_EVENT) {
      throw message.unexpected();
    }
    try {
      requireNonNull(calls).make(call, message);
    } catch (RuntimeException | InterruptedException e) {
      throw new JvmLost(e);
    }
    return call.isOnEvent() ? message.weight() : 0;
  }

  private void answer(Message message, Line own) throws IOException {
    Call call = Call.of(message);
    Kind kind = Kind.RETURN;
    List<@Nullable Object> values;
    try {
      values = requireNonNull(calls).make(call, message);
    } catch (RuntimeException | InterruptedException e) {
      kind = Kind.THROW;
      values = Faults.brief(e);
    } catch (Error e) {
      if (!anchor.isStop(e)) {
        throw e;
      }
      stop = e;
      kind = Kind.UNWIND;
      values = List.of();
    }
    checkUnruined();
    if (call == Call.GET_EVENT && kind == Kind.RETURN) {
      own.allow(allowedNanos, hasOverrun);
    }
    holdings.settled();
    link.keepUp();
    holdings.running();
    try {
      own.channel.send(kind, 0, values, holdings);
    } catch (LimitExceededException e) {
      own.channel.send(Kind.THROW, 0, Faults.brief(e), holdings);
    }
    if (serving != null) {
      serving.answered();
    }
  }

  private Throwable faultIn(Message end) throws WireException {
    if (end.kind() == Kind.OVERRAN) {
      anchor.overran(end.take(Limit.class));
      return Faults.read(end);
    } else if (end.kind() != Kind.FAILED) {
      throw end.unexpected();
    }
    Throwable fault = stop != null ? stop : Faults.read(end);
    stop = null;
    return fault;
  }

  private void checkUnruined() {
    if (ruin != null) {
      throw Faults.raise(ruin);
    }
  }

  /**
   * The child abandons the unit when it finds the line closed. A batch's line is others' too, and
   * that passes over the rest of the callback.
   */
  private Throwable drop(Throwable why) {
    ruin = ruin == null ? why : ruin;
    if (line != null && serving == null) {
      line.channel.close();
    }
    return ruin;
  }

  private synchronized void enter() {
    if (ended && !inCallback) {
      throw new JvmLost(new IllegalStateException("The unit has ended."));
    }
    inCallback = true;
  }

  private synchronized void leave() {
    if (line != null && ruin == null && serving == null) {
      link.giveBack(line);
    }
    line = null;
    serving = null;
    inCallback = false;
    if (ended) {
      release();
    }
  }

  @Override
  public void end() {
    synchronized (this) {
      if (!ended && !inCallback) {
        release();
      }
      ended = true;
    }
    DeliveryBatch ahead = batch;
    if (ahead != null) {
      ahead.memberEnded();
    }
  }

  /** Whether it is to get no more callbacks. */
  synchronized boolean hasEnded() {
    return ended || ruin != null;
  }

  private void release() {
    holdings.clear();
    ledger.unshare(config);
    link.forget(address.unit);
  }
}
