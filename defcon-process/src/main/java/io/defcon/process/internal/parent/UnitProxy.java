package io.defcon.process.internal.parent;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.UnitContext;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.JvmLost;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInBatch;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.ExceptionCodec;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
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
final class UnitProxy implements StandIn {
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
  record UnitId(long unit, long jar, Class<?> type) {}

  /** Has the child run a callback, and gives the message that ends it. */
  private interface Exchange {
    WireMessage run() throws IOException;
  }

  /** The handler of one of the unit's subscriptions. */
  record Handler(UnitProxy proxy, long subscription, boolean onlyReads)
      implements StandInBatch.Handler {
    @Override
    public void onEvent(Event event) {
      proxy.deliver(subscription, onlyReads, event);
    }

    @Override
    public StandInBatch newBatch() {
      return new DeliveryBatch(proxy.child);
    }
  }

  final StandInSupport anchor;
  final ParentReferences references;
  private final ChildHandle child;
  private final UnitId id;
  private final MemoryAccount memory;
  private final Map<String, Object> config;
  final long allowedNanos;
  private final BooleanSupplier hasOverrun;
  private final MessageChannel.Addressee addressee;
  private @Nullable ContextCalls calls;

  /** Held throughout a callback, and shared with those that a pull unit's {@code run} lets in. */
  private @Nullable ChildConnection connection;

  /**
   * What ends each callback once a connection has been dropped, since the two sides no longer
   * agree.
   */
  private @Nullable Throwable brokenBy;

  /** What the runtime threw to unwind a pull unit. */
  private @Nullable Error stop;

  /** The open batch that has deliveries for it. */
  private volatile @Nullable DeliveryBatch batch;

  /** The same while the callback is one of those, and the connection is that batch's. */
  private @Nullable DeliveryBatch serving;

  /** The running handler's event, if that has no number of its own. */
  @Nullable Event lent;

  private boolean inCallback;
  private boolean ended;

  UnitProxy(
      ChildHandle child,
      UnitId id,
      StandInSupport anchor,
      MemoryAccount memory,
      Duration patience) {
    this.child = child;
    this.id = id;
    this.anchor = anchor;
    this.memory = memory;
    this.config = anchor.config();
    this.references = new ParentReferences(memory, JarImage.shared(ChildSupervisor.jarOf(id.type)));
    this.allowedNanos =
        halfRange(anchor.limits().time(Limit.CALLBACK_CPU_TIME)) + halfRange(patience);
    this.hasOverrun = anchor::hasOverrun;
    this.addressee = (kind, number) -> references;
    memory.share(config);
  }

  private static long halfRange(Duration time) {
    return Math.min(TimeUnit.NANOSECONDS.convert(time), Long.MAX_VALUE / 2);
  }

  @Override
  public void start(UnitContext context) {
    ContextCalls made = new ContextCalls(this, context, ChildSupervisor.jarOf(id.type));
    calls = made;
    callback(
        MessageKind.START,
        out -> {
          out.add(made.labelRoom());
          EventViewWriter.write(config, out);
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
            ChildConnection queued = ahead == null ? null : ahead.take(this, subscription, event);
            if (queued != null) {
              serving = ahead;
              connection = queued;
              return serve(queued);
            }
            return exchange(
                MessageKind.DELIVER,
                out -> {
                  out.add(subscription);
                  EventViewWriter.write(event, onlyReads, references, out);
                });
          });
    } finally {
      lent = null;
    }
  }

  long number() {
    return id.unit;
  }

  boolean canJoin(ChildHandle other) {
    return other == child && brokenBy == null;
  }

  /** False if it is in that batch already. */
  boolean join(DeliveryBatch ahead) {
    if (batch == ahead) {
      return false;
    }
    batch = ahead;
    references.running();
    return true;
  }

  /** The child runs ahead of the worker, so only now has all that the unit sent been served. */
  void leaveBatch() {
    batch = null;
    references.settled();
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
    callback(MessageKind.FIRE, out -> out.add(timer));
  }

  @Override
  public void run(PullContext context) {
    callback(MessageKind.RUN, out -> {});
  }

  @Override
  public Object snapshot() {
    try {
      return callback(MessageKind.SNAPSHOT, out -> {}).take(Object.class);
    } catch (WireException e) {
      throw new JvmLost(child.failure(e));
    }
  }

  @Override
  public void onStop() {
    callback(MessageKind.STOP, out -> {});
  }

  private WireMessage callback(MessageKind kind, Consumer<List<@Nullable Object>> arguments) {
    return callback(() -> exchange(kind, arguments));
  }

  /** Gives the results, or throws what the unit threw. */
  private WireMessage callback(Exchange exchange) {
    boolean outermost = connection == null;
    checkUnbroken();
    enter();
    Throwable fault;
    try {
      WireMessage end = exchange.run();
      if (end.kind() == MessageKind.DONE) {
        return end;
      }
      fault = faultIn(end);
    } catch (ChildConnection.UnwantedException e) {
      fault = drop(new IllegalStateException("The unit passed a limit."));
    } catch (IOException e) {
      DeliveryBatch broken = batch;
      if (broken != null) {
        broken.abandon();
      }
      fault = drop(new JvmLost(child.failure(e)));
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
    throw ExceptionCodec.raise(fault);
  }

  private WireMessage exchange(MessageKind kind, Consumer<List<@Nullable Object>> arguments)
      throws IOException {
    child.sweepIfDue();
    ChildConnection own = connection != null ? connection : child.borrow();
    connection = own;
    own.allow(allowedNanos, hasOverrun);
    if (kind == MessageKind.START) {
      own.channel.send(MessageKind.CREATE, id.unit, description(), ValueReferences.NONE);
    }
    List<@Nullable Object> values = new ArrayList<>();
    requireNonNull(calls).addClocks(values);
    arguments.accept(values);
    references.running();
    own.channel.send(kind, id.unit, values, references);
    return serve(own);
  }

  /** Makes the unit's calls until its callback ends. */
  private WireMessage serve(ChildConnection own) throws IOException {
    long unanswered = 0;
    while (true) {
      WireMessage message = own.channel.receive(addressee, this::checkWanted);
      if (message.kind() != MessageKind.ASK && message.kind() != MessageKind.TELL) {
        if (serving != null) {
          serving.ended(message);
        } else {
          references.settled();
        }
        checkWanted(message.kind());
        return message;
      }
      checkWanted(message.kind());
      if (message.kind() == MessageKind.ASK) {
        answer(message, own);
        unanswered = 0;
      } else if (unanswered > UnitCall.MAX_UNANSWERED && UnitCall.of(message).isOnEvent()) {
        throw new WireException("it does not wait for answers");
      } else {
        unanswered += obey(message);
      }
    }
  }

  private void checkWanted(MessageKind kind) throws ChildConnection.UnwantedException {
    if (serving != null && kind == MessageKind.ASK) {
      serving.asked();
    }
    if (anchor.hasOverrun()) {
      throw new ChildConnection.UnwantedException();
    }
  }

  private List<Object> description() {
    Limits limits = anchor.limits();
    List<Object> values =
        new ArrayList<>(List.of(id.jar, id.type.getName(), limits.time(Limit.CALLBACK_CPU_TIME)));
    COUNTS.forEach(limit -> Collections.addAll(values, limit, limits.count(limit)));
    return values;
  }

  /** The unit has gone on as if the call had worked, so it fails if it did not. */
  private long obey(WireMessage message) throws IOException {
    UnitCall call = UnitCall.of(message);
    if (call == UnitCall.GET_EVENT) {
      throw message.unexpected();
    }
    try {
      requireNonNull(calls).make(call, message);
    } catch (RuntimeException | InterruptedException e) {
      throw new JvmLost(e);
    }
    return call.isOnEvent() ? message.weight() : 0;
  }

  private void answer(WireMessage message, ChildConnection own) throws IOException {
    UnitCall call = UnitCall.of(message);
    MessageKind kind = MessageKind.RETURN;
    List<@Nullable Object> values;
    try {
      values = requireNonNull(calls).make(call, message);
    } catch (RuntimeException | InterruptedException e) {
      kind = MessageKind.THROW;
      values = ExceptionCodec.brief(e);
    } catch (Error e) {
      if (!anchor.isStop(e)) {
        throw e;
      }
      stop = e;
      kind = MessageKind.UNWIND;
      values = List.of();
    }
    checkUnbroken();
    if (call == UnitCall.GET_EVENT && kind == MessageKind.RETURN) {
      own.allow(allowedNanos, hasOverrun);
    }
    references.settled();
    child.sweepIfDue();
    references.running();
    try {
      own.channel.send(kind, 0, values, references);
    } catch (LimitExceededException e) {
      own.channel.send(MessageKind.THROW, 0, ExceptionCodec.brief(e), references);
    }
    if (serving != null) {
      serving.answered();
    }
  }

  private Throwable faultIn(WireMessage end) throws WireException {
    if (end.kind() == MessageKind.OVERRAN) {
      anchor.overran(end.take(Limit.class));
      return ExceptionCodec.read(end);
    } else if (end.kind() != MessageKind.FAILED) {
      throw end.unexpected();
    }
    Throwable fault = stop != null ? stop : ExceptionCodec.read(end);
    stop = null;
    return fault;
  }

  private void checkUnbroken() {
    if (brokenBy != null) {
      throw ExceptionCodec.raise(brokenBy);
    }
  }

  /**
   * The child abandons the unit when it finds the connection closed. A batch's connection is
   * others' too, and that passes over the rest of the callback.
   */
  private Throwable drop(Throwable why) {
    brokenBy = brokenBy == null ? why : brokenBy;
    if (connection != null && serving == null) {
      connection.channel.close();
    }
    return brokenBy;
  }

  private synchronized void enter() {
    if (ended && !inCallback) {
      throw new JvmLost(new IllegalStateException("The unit has ended."));
    }
    inCallback = true;
  }

  private synchronized void leave() {
    if (connection != null && brokenBy == null && serving == null) {
      child.giveBack(connection);
    }
    connection = null;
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
    return ended || brokenBy != null;
  }

  private void release() {
    references.clear();
    memory.unshare(config);
    child.forget(id.unit);
  }
}
