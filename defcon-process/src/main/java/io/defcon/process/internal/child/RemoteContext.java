package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Scheduled;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.FlatForms;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes a unit's calls to its real context. What is kept here only saves waiting for answers: the
 * parent checks every call.
 */
class RemoteContext implements UnitContext {
  final ChildUnit unit;
  final CallSender calls;
  final int maxParts;
  final long maxBytes;
  private final int maxPublishes;
  private final int maxTimers;
  private final Map<String, Object> config = new HashMap<>(0);
  private final Map<Long, Listening> subscriptions = new HashMap<>(0);
  private final Map<Long, Task> timers = new HashMap<>(0);
  private long lastNumber;
  private boolean hasDropped;
  int published;

  /** How many more tags a label may have than the output label has. */
  int labelRoom;

  /** Changes when the unit may see other parts than before. */
  long epoch;

  RemoteContext(ChildUnit unit, Limits limits) {
    this.unit = unit;
    this.calls = unit.calls;
    this.maxParts = limits.count(Limit.PARTS_PER_EVENT);
    this.maxBytes = (long) limits.count(Limit.VALUE_MIB) << 20;
    this.maxPublishes = limits.count(Limit.PUBLISHES_PER_CALLBACK);
    this.maxTimers = limits.count(Limit.TIMERS);
  }

  final void configure(WireMessage start) throws WireException {
    labelRoom = start.take(Integer.class);
    while (start.hasNext()) {
      config.put(start.take(String.class), start.take(Object.class));
    }
  }

  /** The child's numbers are negative, and the parent's positive. */
  final long nextNumber() {
    return --lastNumber;
  }

  /** True only if the unit made the tag, and still has every privilege over it. */
  final boolean owns(Tag tag) {
    return !hasDropped && (Long) TransferAccess.reference(tag) < 0;
  }

  final boolean fits(Label label) {
    return label.secrecy().size() + label.integrity().size() <= labelRoom;
  }

  @Override
  public <T> T config(String key, Class<T> type) {
    Object value = config.get(key);
    if (value == null) {
      value = calls.ask(Object.class, UnitCall.CONFIG, key);
      config.put(key, value);
    }
    return TransferAccess.convert(value, type, key);
  }

  @Override
  public Tag createTag(String name) {
    BatchRun batch = calls.batch;
    int place = batch == null ? -1 : batch.takeTagId();
    if (batch == null || place < 0) {
      return calls.ask(Tag.class, UnitCall.CREATE_TAG, name);
    }
    long number = nextNumber();
    calls.call(true, UnitCall.CREATE_TAG_WITH_ID, number, name, place);
    return unit.references.tag(number, batch.tagId(place));
  }

  @Override
  public Label inputLabel() {
    return calls.ask(Label.class, UnitCall.INPUT_LABEL);
  }

  @Override
  public Label outputLabel() {
    return calls.ask(Label.class, UnitCall.OUTPUT_LABEL);
  }

  @Override
  public boolean holds(Tag tag, Privilege privilege) {
    return calls.ask(Boolean.class, UnitCall.HOLDS, tag, privilege);
  }

  @Override
  public void dropPrivilege(Tag tag, Privilege privilege) {
    hasDropped = true;
    calls.call(true, UnitCall.DROP_PRIVILEGE, tag, privilege);
  }

  @Override
  public void changeOutLabel(LabelChange change, Tag tag) {
    labelRoom = calls.ask(Integer.class, UnitCall.CHANGE_OUT, change, tag);
  }

  @Override
  public void changeInOutLabel(LabelChange change, Tag tag) {
    epoch++;
    labelRoom = calls.ask(Integer.class, UnitCall.CHANGE_IN_OUT, change, tag);
  }

  @Override
  public void changeInLabel(LabelChange change, Tag tag) {
    epoch++;
    labelRoom = calls.ask(Integer.class, UnitCall.CHANGE_IN, change, tag);
  }

  @Override
  public Event createEvent() {
    RemoteEvent draft = RemoteEvent.draft(this);
    calls.call(true, UnitCall.CREATE_EVENT, draft.number);
    return draft;
  }

  @Override
  public Event cloneEvent(Event event, Label label) {
    RemoteEvent original = RemoteEvent.ownedBy(this, event);
    RemoteEvent draft = RemoteEvent.draft(this);
    draft.isSizeKnown = false;
    calls.call(fits(label), UnitCall.CLONE_EVENT, original.number, draft.number, label);
    return draft;
  }

  @Override
  public void publish(Event event) {
    RemoteEvent draft = RemoteEvent.ownedBy(this, event);
    calls.call(draft.isOpenDraft && published < maxPublishes, UnitCall.PUBLISH, draft.number);
    draft.isOpenDraft = false;
    published++;
  }

  @Override
  public void release(Event event) {
    RemoteEvent received = RemoteEvent.ownedBy(this, event);
    calls.call(received.number > 0, UnitCall.RELEASE, received.number);
  }

  @Override
  public Subscription subscribe(Filter filter, EventHandler handler) {
    return subscribe(filter, SubscriptionOptions.defaults(), handler);
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler) {
    return open(filter, options, requireNonNull(handler, "handler"), null);
  }

  @Override
  public Subscription subscribeManaged(Filter filter, UnitSpec spec) {
    return subscribeManaged(filter, SubscriptionOptions.defaults(), spec);
  }

  @Override
  public Subscription subscribeManaged(Filter filter, SubscriptionOptions options, UnitSpec spec) {
    return open(filter, options, null, requireNonNull(spec, "spec"));
  }

  final Subscription open(
      Filter filter,
      SubscriptionOptions options,
      @Nullable EventHandler handler,
      @Nullable UnitSpec spec) {
    unit.guest.check();
    Listening subscription = new Listening(nextNumber(), handler);
    List<@Nullable Object> arguments = new ArrayList<>(List.of(subscription.number));
    FlatForms.write(filter, arguments);
    FlatForms.write(options, arguments);
    if (spec == null) {
      arguments.add(handler != null);
      if (handler != null) {
        arguments.add(unit.guest.onlyReads(handler));
      }
    } else {
      FlatForms.write(spec, arguments);
    }
    calls.ask(
        spec == null ? UnitCall.SUBSCRIBE : UnitCall.SUBSCRIBE_MANAGED, arguments, none -> none);
    subscriptions.put(subscription.number, subscription);
    return subscription;
  }

  final Subscription subscription(long number) {
    return requireNonNull(subscriptions.get(number));
  }

  final EventHandler handler(long subscription) {
    return requireNonNull(requireNonNull(subscriptions.get(subscription)).handler);
  }

  @Override
  public void instantiateUnit(UnitSpec spec) {
    List<@Nullable Object> arguments = new ArrayList<>();
    FlatForms.write(spec, arguments);
    calls.ask(UnitCall.INSTANTIATE, arguments, none -> none);
  }

  @Override
  public Instant now() {
    return unit.now();
  }

  @Override
  public Scheduled schedule(Duration delay, Task task) {
    requireNonNull(task, "task");
    long number = nextNumber();
    calls.call(timers.size() < maxTimers, UnitCall.SCHEDULE, number, delay);
    calls.flush(); // The delay counts from when the parent hears.
    timers.put(number, task);
    return () -> cancel(timers, number);
  }

  final Task takeTask(long timer) {
    return requireNonNull(timers.remove(timer));
  }

  private void cancel(Map<Long, ?> among, long number) {
    if (among.containsKey(number)) {
      calls.call(true, UnitCall.CANCEL, number);
      among.remove(number);
    }
  }

  @Override
  public void handOver(Object value) {
    calls.call(false, UnitCall.HAND_OVER, TransferAccess.freeze(value));
  }

  @Override
  public <T> Optional<T> handedOver(Class<T> type) {
    return calls
        .ask(
            UnitCall.HANDED_OVER,
            List.of(),
            results -> Optional.ofNullable(results.maybe(Object.class)))
        .map(found -> TransferAccess.convert(found, type, "what was handed over"));
  }

  @Override
  public <T> T call(String gate, Object request, Class<T> replyType) {
    requireNonNull(gate, "gate");
    return TransferAccess.convert(
        calls.ask(Object.class, UnitCall.GATE, gate, TransferAccess.freeze(request)),
        replyType,
        gate);
  }

  @Override
  public void log(String message) {
    unit.guest.check();
    calls.report(UnitCall.LOG, String.valueOf(message));
  }

  @Override
  public void stop() {
    calls.call(true, UnitCall.STOP);
  }

  @Override
  public String toString() {
    return "UnitContext";
  }

  private final class Listening implements Subscription {
    final long number;
    final @Nullable EventHandler handler;

    Listening(long number, @Nullable EventHandler handler) {
      this.number = number;
      this.handler = handler;
    }

    @Override
    public void cancel() {
      RemoteContext.this.cancel(subscriptions, number);
    }

    @Override
    public String toString() {
      return "Subscription";
    }
  }
}
