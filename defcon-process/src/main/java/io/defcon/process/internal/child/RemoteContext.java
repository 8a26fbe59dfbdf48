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
import io.defcon.internal.childjvm.FlatForms;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.Call;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.WireException;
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
  final Resident resident;
  final Uplink uplink;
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

  RemoteContext(Resident resident, Limits limits) {
    this.resident = resident;
    this.uplink = resident.uplink;
    this.maxParts = limits.count(Limit.PARTS_PER_EVENT);
    this.maxBytes = (long) limits.count(Limit.VALUE_MIB) << 20;
    this.maxPublishes = limits.count(Limit.PUBLISHES_PER_CALLBACK);
    this.maxTimers = limits.count(Limit.TIMERS);
  }

  final void configure(Message start) throws WireException {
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
      value = uplink.ask(Object.class, Call.CONFIG, key);
      config.put(key, value);
    }
    return TransferAccess.convert(value, type, key);
  }

  @Override
  public Tag createTag(String name) {
    BatchRun batch = uplink.batch;
    int place = batch == null ? -1 : batch.takeTagId();
    if (batch == null || place < 0) {
      return uplink.ask(Tag.class, Call.CREATE_TAG, name);
    }
    long number = nextNumber();
    uplink.call(true, Call.CREATE_TAG_WITH_ID, number, name, place);
    return resident.claims.tag(number, batch.tagId(place));
  }

  @Override
  public Label inputLabel() {
    return uplink.ask(Label.class, Call.INPUT_LABEL);
  }

  @Override
  public Label outputLabel() {
    return uplink.ask(Label.class, Call.OUTPUT_LABEL);
  }

  @Override
  public boolean holds(Tag tag, Privilege privilege) {
    return uplink.ask(Boolean.class, Call.HOLDS, tag, privilege);
  }

  @Override
  public void dropPrivilege(Tag tag, Privilege privilege) {
    hasDropped = true;
    uplink.call(true, Call.DROP_PRIVILEGE, tag, privilege);
  }

  @Override
  public void changeOutLabel(LabelChange change, Tag tag) {
    labelRoom = uplink.ask(Integer.class, Call.CHANGE_OUT, change, tag);
  }

  @Override
  public void changeInOutLabel(LabelChange change, Tag tag) {
    epoch++;
    labelRoom = uplink.ask(Integer.class, Call.CHANGE_IN_OUT, change, tag);
  }

  @Override
  public void changeInLabel(LabelChange change, Tag tag) {
    epoch++;
    labelRoom = uplink.ask(Integer.class, Call.CHANGE_IN, change, tag);
  }

  @Override
  public Event createEvent() {
    RemoteEvent draft = RemoteEvent.draft(this);
    uplink.call(true, Call.CREATE_EVENT, draft.number);
    return draft;
  }

  @Override
  public Event cloneEvent(Event event, Label label) {
    RemoteEvent original = RemoteEvent.ownedBy(this, event);
    RemoteEvent draft = RemoteEvent.draft(this);
    draft.isSizeKnown = false;
    uplink.call(fits(label), Call.CLONE_EVENT, original.number, draft.number, label);
    return draft;
  }

  @Override
  public void publish(Event event) {
    RemoteEvent draft = RemoteEvent.ownedBy(this, event);
    uplink.call(draft.isOpenDraft && published < maxPublishes, Call.PUBLISH, draft.number);
    draft.isOpenDraft = false;
    published++;
  }

  @Override
  public void release(Event event) {
    RemoteEvent received = RemoteEvent.ownedBy(this, event);
    uplink.call(received.number > 0, Call.RELEASE, received.number);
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
    resident.guest.check();
    Listening subscription = new Listening(nextNumber(), handler);
    List<@Nullable Object> arguments = new ArrayList<>(List.of(subscription.number));
    FlatForms.write(filter, arguments);
    FlatForms.write(options, arguments);
    if (spec == null) {
      arguments.add(handler != null);
      if (handler != null) {
        arguments.add(resident.guest.onlyReads(handler));
      }
    } else {
      FlatForms.write(spec, arguments);
    }
    uplink.ask(spec == null ? Call.SUBSCRIBE : Call.SUBSCRIBE_MANAGED, arguments, none -> none);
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
    uplink.ask(Call.INSTANTIATE, arguments, none -> none);
  }

  @Override
  public Instant now() {
    return resident.now();
  }

  @Override
  public Scheduled schedule(Duration delay, Task task) {
    requireNonNull(task, "task");
    long number = nextNumber();
    uplink.call(timers.size() < maxTimers, Call.SCHEDULE, number, delay);
    uplink.flush(); // The delay counts from when the parent hears.
    timers.put(number, task);
    return () -> cancel(timers, number);
  }

  final Task takeTask(long timer) {
    return requireNonNull(timers.remove(timer));
  }

  private void cancel(Map<Long, ?> among, long number) {
    if (among.containsKey(number)) {
      uplink.call(true, Call.CANCEL, number);
      among.remove(number);
    }
  }

  @Override
  public void handOver(Object value) {
    uplink.call(false, Call.HAND_OVER, TransferAccess.freeze(value));
  }

  @Override
  public <T> Optional<T> handedOver(Class<T> type) {
    return uplink
        .ask(
            Call.HANDED_OVER,
            List.of(),
            results -> Optional.ofNullable(results.maybe(Object.class)))
        .map(found -> TransferAccess.convert(found, type, "what was handed over"));
  }

  @Override
  public <T> T call(String gate, Object request, Class<T> replyType) {
    requireNonNull(gate, "gate");
    return TransferAccess.convert(
        uplink.ask(Object.class, Call.GATE, gate, TransferAccess.freeze(request)), replyType, gate);
  }

  @Override
  public void log(String message) {
    resident.guest.check();
    uplink.report(Call.LOG, String.valueOf(message));
  }

  @Override
  public void stop() {
    uplink.call(true, Call.STOP);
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
