package io.defcon.internal.unit;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Scheduled;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Task;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Auditor;
import io.defcon.internal.catchup.EventHold;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.UnitStarts;
import io.defcon.internal.dispatch.WorkerOutbox;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.timer.RuntimeClock;
import io.defcon.internal.value.Conversions;
import java.time.Duration;
import java.time.Instant;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeSet;

/** The calls that a unit makes. The decisions are {@link Principal}'s and {@link Handle}'s. */
public class InstanceContext implements UnitContext {
  private static final Subscription ENDED = () -> {};

  final UnitInstance unit;

  public InstanceContext(UnitInstance unit) {
    this.unit = unit;
  }

  @Override
  public <T> T config(String key, Class<T> type) {
    Object value = unit.config.get(key);
    if (value == null) {
      throw new NoSuchElementException(
          "The spec has no '"
              + key
              + "', only "
              + new TreeSet<>(unit.config.keySet())
              + ". Add it to the unit's config.");
    }
    return Conversions.as(value, type, key);
  }

  @Override
  public Tag createTag(String name) {
    checkThread();
    unit.reserveLittleStack();
    return unit.created(unit.entropy.newTag(unit.newTagState(name)));
  }

  @Override
  public Label inputLabel() {
    return unit.in();
  }

  @Override
  public Label outputLabel() {
    return unit.out();
  }

  @Override
  public boolean holds(Tag tag, Privilege privilege) {
    return unit.holds(tag, privilege);
  }

  @Override
  public void dropPrivilege(Tag tag, Privilege privilege) {
    if (isLive() && holds(tag, privilege)) {
      unit.drop(tag, privilege);
      if (unit.isRoot()) {
        unit.family.lifecycle().dropped(tag, privilege);
      }
      unit.audit(Auditor.Kind.DROPPED, tag, privilege);
    }
  }

  @Override
  public void changeOutLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      unit.changeOut(change, tag);
      unit.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  @Override
  public void changeInOutLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      unit.changeInOut(change, tag);
      reindex(tag);
      unit.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  @Override
  public void changeInLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      unit.changeIn(change, tag);
      reindex(tag);
      unit.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  private void reindex(Tag tag) {
    Label in = unit.in();
    if (!unit.isRoot()) {
      unit.family.noteReader(in);
    }
    unit.tenant.execute(() -> unit.worker.relabel(unit, in, tag));
  }

  @Override
  public Event createEvent() {
    return Envelope.draft(unit);
  }

  @Override
  public Event cloneEvent(Event event, Label label) {
    return Envelope.draft(unit).cloning(Handle.ownedBy(unit, event), label);
  }

  @Override
  public void publish(Event event) {
    Envelope draft = (Envelope) Draft.of(unit, event);
    // Adding to the own queue is one step, which a stack overflow cannot leave half made.
    WorkerOutbox outbox = unit.worker.outbox;
    boolean local = outbox.isLocal();
    if (!local) {
      checkThread();
      unit.reserveStack();
    }
    if (unit.isSilenced()) {
      return;
    }
    draft.seal();
    // An empty event counts too: a clone may be empty or not for reasons the unit cannot see.
    unit.countPublish();
    draft.published();
    if (draft.size() > 0 && local) {
      outbox.queue(draft);
    } else if (draft.size() > 0) {
      unit.send(draft);
    }
  }

  @Override
  public void release(Event event) {
    ReceivedEvent handle = ReceivedEvent.of(unit, event);
    if (isLive()) {
      unit.release(handle);
    }
  }

  @Override
  public Subscription subscribe(Filter filter, EventHandler handler) {
    return subscribe(filter, SubscriptionOptions.defaults(), handler);
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler) {
    requireNonNull(handler, "handler");
    API.data(options).check(false, false, false);
    return open(new Receiver(unit.tenant, unit, API.condition(filter), API.data(options), handler));
  }

  @Override
  public Subscription subscribeManaged(Filter filter, UnitSpec spec) {
    return subscribeManaged(filter, SubscriptionOptions.defaults(), spec);
  }

  @Override
  public Subscription subscribeManaged(Filter filter, SubscriptionOptions options, UnitSpec spec) {
    if (!isLive()) {
      return ENDED;
    }
    API.data(options).check(true, false, false);
    CheckedSpec checked = CheckedSpec.forInstances(spec, unit);
    if (API.data(options).fresh && checked.spec().idleTimeout != null) {
      throw new IllegalArgumentException("A fresh instance is never idle. Leave out idleTimeout.");
    }
    return open(new ManagedReceiver(unit, API.condition(filter), API.data(options), checked));
  }

  protected final Subscription open(Receiver receiver) {
    if (!isLive()) {
      return ENDED;
    }
    unit.checkLimit(Limit.SUBSCRIPTIONS, unit.subscriptions.size() + 1L);
    EventHold eventHold = unit.eventHold;
    receiver.open(unit.subscriptions, eventHold == null ? null : eventHold::join);
    cancelIfEnded();
    return receiver;
  }

  @Override
  public void instantiateUnit(UnitSpec spec) {
    if (!isLive()) {
      return;
    }
    CheckedSpec checked = CheckedSpec.forChild(spec, unit);
    Labels labels = unit.childLabels(checked.input(), checked.output());
    Family family = unit.family;
    UnitInstance child =
        family.newInstance(family.roleOf(checked), checked, labels, unit.entropy.fork());
    if (family.admit(child, checked)) {
      UnitStarts.post(unit.tenant, child::start, unit.cause());
    }
  }

  @Override
  public Instant now() {
    return unit.now();
  }

  @Override
  public Scheduled schedule(Duration delay, Task task) {
    long nanos = RuntimeClock.nanosOf(delay);
    UnitTimer timer = new UnitTimer(unit, requireNonNull(task, "task"));
    if (isLive() && !unit.worker.dispatcher().isClosing()) {
      unit.checkLimit(Limit.TIMERS, unit.timers.size() + 1L);
      timer.set(nanos);
      cancelIfEnded();
    }
    return timer;
  }

  @Override
  public void handOver(Object value) {
    Object frozen = API.freeze(value);
    if (isLive() && unit.isRoot()) {
      unit.family.lifecycle().handOver(frozen);
    }
  }

  @Override
  public <T> Optional<T> handedOver(Class<T> type) {
    return Optional.ofNullable(unit.inherited)
        .map(found -> Conversions.as(found, type, "what was handed over"));
  }

  @Override
  public <T> T call(String gate, Object request, Class<T> replyType) {
    requireNonNull(gate, "gate");
    // First, since freezing can run the unit's code, and that can change its labels.
    Object frozen = API.freeze(request);
    if (!isLive()) {
      throw new GateException("The unit has ended.");
    }
    unit.checkBytes(API.bytes(frozen));
    return Conversions.as(unit.family.catalog.gates.call(unit, gate, frozen), replyType, gate);
  }

  @Override
  public void log(String message) {
    if (!unit.isSilenced()) {
      unit.log(message);
    }
  }

  @Override
  public void stop() {
    if (isLive()) {
      unit.requestStop();
    }
  }

  @Override
  public String toString() {
    return "UnitContext";
  }

  /** A pull unit can be failed by its worker while it is in one of these calls. */
  private void cancelIfEnded() {
    if (unit.hasEnded()) {
      unit.tenant.post(unit::cancelOwned);
    }
  }

  private boolean isLive() {
    checkThread();
    unit.reserveStack();
    return !unit.isSilenced();
  }

  private void checkThread() {
    if (!unit.isOwnThread() && !unit.isSilenced()) {
      throw new IllegalStateException(
          "A unit's context works only in its own callbacks. From other threads, use a Port.");
    }
  }
}
