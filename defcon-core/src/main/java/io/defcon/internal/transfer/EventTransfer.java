package io.defcon.internal.transfer;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.Part;
import io.defcon.Subscription;
import io.defcon.host.Defcon;
import io.defcon.host.Gate;
import io.defcon.host.Port;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.driver.Drain;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.filter.SelectorLexer;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.port.PortGroup;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.unit.Gates;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The edge of one threaded runtime, where whole events go out and come in. Thread-safe. */
@SuppressWarnings("exports") // Only a runtime calls the constructor.
public final class EventTransfer {
  /** How far {@link #settle} follows what an event sets off, in a runtime that is never idle. */
  private static final int GENERATIONS = 8;

  /** A runtime. */
  public interface Owner {
    /** Its way out and in. */
    EventTransfer transfer();
  }

  private final Dispatcher dispatcher;
  private final Driver driver;
  private final Gates gates;

  /** What other nodes send waits in Kafka. */
  private final Tenant imports;

  /** Opens nothing yet. */
  public EventTransfer(Dispatcher dispatcher, Driver driver, Gates gates) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.gates = gates;
    this.imports = Tenant.ofHost(dispatcher.workers().get(0));
    imports.patient = true;
  }

  /** That of a runtime that is not a simulation. */
  public static EventTransfer of(Defcon defcon) {
    EventTransfer transfer = defcon instanceof Owner owner ? owner.transfer() : null;
    if (transfer == null || transfer.dispatcher.clock().isVirtual()) {
      throw new IllegalArgumentException(
          "A node needs a threaded runtime. Make one with Defcon.builder().build().");
    }
    return transfer;
  }

  /**
   * Shows each release, and each published event that one of the filters could match at some label,
   * with the number of the state. The action runs on a worker, and sees a cause before its effects.
   */
  public Subscription watch(Collection<Filter> filters, ObjIntConsumer<SharedEvent> action) {
    MemberList<Receiver> receivers = new MemberList<>();
    EventParts[] last = new EventParts[1];
    class Watcher extends Receiver {
      Watcher(Filter filter, boolean published) {
        super(dispatcher.workers().get(0), API.condition(filter), published);
      }

      @Override
      @SuppressWarnings("ReferenceEquality") // One round may find several of the filters.
      protected void accept(DeliveryRound round) {
        if (asPublished == (round.state().revision() == 0) && round.state() != last[0]) {
          last[0] = round.state();
          action.accept(new SharedEvent(Envelope.of(round.state())), round.state().revision());
        }
      }
    }
    filters.forEach(filter -> new Watcher(filter, true).open(receivers));
    if (!filters.isEmpty()) {
      // A release may delete the very part that the index would find a filter by.
      new Watcher(Filter.any(), false).open(receivers);
    }
    return () -> receivers.members().forEach(Receiver::cancel);
  }

  /** Opens a gate for callers that write in public and may pass on all of a tag's privileges. */
  public Subscription openTrustGate(String name, Gate gate) {
    return gates.openForTrust(name, gate);
  }

  /**
   * The count for a queue of the host's, which that many events fill. {@code cutOff} must empty the
   * queue, and report why. Without it, the feeders wait for as long as it takes.
   */
  public BlockingBacklog blockingBacklog(int events, @Nullable Consumer<String> cutOff) {
    return new BlockingBacklog(Tenant.ofHost(dispatcher.workers().get(0)), events, cutOff);
  }

  /** The count for a queue that the host keeps within that many bytes, and the runtime's total. */
  public ByteBacklog byteBacklog(long maxBytes) {
    return new ByteBacklog(dispatcher.newBacklog(maxBytes), true);
  }

  /** Whether every input must wait for a worker. */
  public boolean isFull() {
    return dispatcher.isFull();
  }

  /** Tells the listener of events that a queue of the host's still had when it closed. */
  public void reportUndelivered(long events) {
    dispatcher.notifier().tell(listener -> listener.onUndelivered(events));
  }

  /** The limit for which a port's call was refused. Null for an exception from elsewhere. */
  public static @Nullable Limit limitOf(LimitExceededException refusal) {
    return API.limit(refusal);
  }

  /** The paths that a filter reads, in its order. */
  public static Set<String> pathsOf(Filter filter) {
    Set<String> paths = new LinkedHashSet<>();
    API.condition(filter).forEachPath(path -> paths.add(path.whole()));
    return paths;
  }

  /** Each token of a selector as it is written, with the white space before it. */
  public static List<String> tokensOf(String selector) {
    return SelectorLexer.split(selector);
  }

  /** Says that a port reads something that can wait, so no receiver is cut off for being slower. */
  public static void makePatient(Port port) {
    PortGroup.of(port).tenant.patient = true;
  }

  /** Publishes a port's event whatever the backlog, since its source has let go of it. */
  public static void force(Port port, Event event) {
    PortGroup.force(port, event);
  }

  /**
   * Keeps what is accepted to a few seconds of work, so that closing is quick. Files wait for their
   * receivers from now on. Every input is to wait while the result holds.
   */
  public BooleanSupplier keepBacklogsShort() {
    dispatcher.backPressure.keepBacklogsShort();
    return dispatcher::isFarBehind;
  }

  /** Runs a wait of something that is stopping, for which no unit's restart takes its time. */
  public boolean withoutRestartWaits(BooleanSupplier wait) {
    return dispatcher.urgency.during(wait);
  }

  /** Waits as closing does until all is delivered, but ends nothing. False if it gave up. */
  public boolean drain() {
    return new Drain(dispatcher, driver).awaitIdle();
  }

  /** Has something run once the ports of this one's name have been cut off for being too slow. */
  public static void whenCutOff(Port port, Runnable action) {
    PortGroup.of(port).whenCutOff(action);
  }

  /**
   * Waits as a port would, for what comes from other nodes, and for a condition. False if the time
   * ran out, or the runtime is closing.
   */
  public boolean awaitRoom(BooleanSupplier also, Duration timeout) {
    return await(() -> !dispatcher.mustWait(imports) && also.getAsBoolean(), timeout);
  }

  /** The runtime's limits. */
  public Limits limits() {
    return dispatcher.quota().limits();
  }

  /** Whether the runtime takes no more input. */
  public boolean isClosing() {
    return dispatcher.isClosing();
  }

  /** Throws on a runtime thread. */
  public void checkOutside(String what) {
    driver.checkOutside(what);
  }

  /**
   * Waits until each event so far has been handled, and so has what follows from it. False if the
   * time ran out, or the runtime is closing and so may have dropped some.
   */
  public boolean settle(Duration timeout) {
    long start = System.nanoTime();
    for (int generation = 0; generation <= GENERATIONS && !driver.isIdle(); generation++) {
      if (!await(dispatcher.markWorkers(), timeout.minusNanos(System.nanoTime() - start))
          || !await(
              dispatcher.activity().markMailboxes(true),
              timeout.minusNanos(System.nanoTime() - start))) {
        return false;
      }
    }
    return !isClosing();
  }

  /** How long closing waits for what makes no progress. */
  public Duration drainTime() {
    return dispatcher.quota().limits().time(Limit.DRAIN_TIME);
  }

  /**
   * Says, when asked later, whether each event so far has been handled by all who want every one.
   */
  public BooleanSupplier mark() {
    BooleanSupplier dispatched = dispatcher.markWorkers();
    return new BooleanSupplier() {
      private @Nullable BooleanSupplier handled;

      @Override
      public boolean getAsBoolean() {
        if (handled == null && dispatched.getAsBoolean()) {
          handled = dispatcher.activity().markMailboxes(false);
        }
        return handled != null && handled.getAsBoolean();
      }
    };
  }

  /** False if the time ran out, or the runtime is closing. */
  public boolean await(BooleanSupplier condition, Duration timeout) {
    return driver.await(() -> isClosing() || condition.getAsBoolean(), timeout) && !isClosing();
  }

  /** The way in for one other node, which taps know by this name. */
  public Entrance entrance(String name) {
    return new Entrance(new SenderRole(name, imports));
  }

  /** Takes parts from {@link RawParts#of}. For one thread. */
  public final class Entrance {
    private final SenderRole role;

    private Entrance(SenderRole role) {
      this.role = role;
    }

    /** An event that nobody here has seen. */
    public SharedEvent create(List<? extends Part> published) {
      return new SharedEvent(dispatcher.newImport(RawParts.array(published), role));
    }

    /** Dispatches a new event, which has some part. */
    public void publish(SharedEvent event) {
      dispatcher.sendFromOutside(event.envelope);
    }

    /** Gives an event that is never to be published a state that receivers are to have had. */
    public void recall(
        SharedEvent event, List<? extends Part> deleted, List<? extends Part> added) {
      EventParts state = merge(event.envelope, deleted, added);
      if (state != null) {
        event.envelope.skipTo(state.revision(), dispatcher.workers().size());
      }
    }

    /** Merges a release into the event's latest state, and dispatches the result. */
    public void release(
        SharedEvent event, List<? extends Part> deleted, List<? extends Part> added) {
      EventParts state = merge(event.envelope, deleted, added);
      if (state != null) {
        dispatcher.workers().get(0).outbox.release(state, role, null);
      }
    }

    private @Nullable EventParts merge(
        Envelope event, List<? extends Part> deleted, List<? extends Part> added) {
      return event.history().mergeImported(List.of(RawParts.array(deleted)), RawParts.array(added));
    }
  }
}
