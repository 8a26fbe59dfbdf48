package io.defcon.internal.unit;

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
import io.defcon.internal.access.Internals;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.RuntimeClock;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.value.Conversions;
import java.time.Duration;
import java.time.Instant;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeSet;

/** The calls that a unit makes. The decisions are {@link Principal}'s and {@link Handle}'s. */
class Context implements UnitContext {
  private static final Subscription ENDED = () -> {};

  final Cell cell;

  Context(Cell cell) {
    this.cell = cell;
  }

  @Override
  public <T> T config(String key, Class<T> type) {
    Object value = cell.config.get(key);
    if (value == null) {
      throw new NoSuchElementException(
          "The spec has no '"
              + key
              + "', only "
              + new TreeSet<>(cell.config.keySet())
              + ". Add it to the unit's config.");
    }
    return Conversions.as(value, type, key);
  }

  @Override
  public Tag createTag(String name) {
    checkThread();
    cell.reserveLittleStack();
    Tag tag = cell.entropy.newTag(cell.principal.newTagState(name));
    cell.audit(Auditor.Kind.TAG_CREATED, tag, "with all privileges");
    return tag;
  }

  @Override
  public Label inputLabel() {
    return cell.principal.in();
  }

  @Override
  public Label outputLabel() {
    return cell.principal.out();
  }

  @Override
  public boolean holds(Tag tag, Privilege privilege) {
    return cell.principal.holds(tag, privilege);
  }

  @Override
  public void dropPrivilege(Tag tag, Privilege privilege) {
    if (isLive() && holds(tag, privilege)) {
      cell.principal.drop(tag, privilege);
      cell.audit(Auditor.Kind.DROPPED, tag, privilege);
    }
  }

  @Override
  public void changeOutLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      cell.principal.changeOut(change, tag);
      cell.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  @Override
  public void changeInOutLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      cell.principal.changeInOut(change, tag);
      reindex(tag);
      cell.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  @Override
  public void changeInLabel(LabelChange change, Tag tag) {
    if (isLive()) {
      cell.principal.changeIn(change, tag);
      reindex(tag);
      cell.audit(Auditor.Kind.LABEL_CHANGED, tag, change);
    }
  }

  private void reindex(Tag tag) {
    Label in = cell.principal.in();
    cell.worker.execute(() -> cell.worker.relabel(cell.reader, in, tag));
  }

  @Override
  public Event createEvent() {
    return Handle.draft(cell.principal);
  }

  @Override
  public Event cloneEvent(Event event, Label label) {
    return Handle.ownedBy(cell.principal, event).copy(cell.principal, label);
  }

  @Override
  public void publish(Event event) {
    Handle handle = Handle.ownedBy(cell.principal, event);
    if (cell.worker.sendsToItselfAlone()) {
      cell.reserveLittleStack();
    } else {
      checkThread();
      cell.reserveStack();
    }
    if (cell.isSilenced()) {
      return;
    }
    LabelledPart[] parts = handle.partsToPublish();
    // An empty event counts too: a clone may be empty or not for reasons the unit cannot see.
    if (cell.publishedInCallback >= cell.quota.publishes) {
      throw cell.principal.refuse(Limit.PUBLISHES_PER_CALLBACK);
    }
    cell.publishedInCallback++;
    cell.published++;
    handle.published();
    if (parts.length > 0) {
      cell.worker.publish(parts, cell.role, cell.cause());
    }
  }

  @Override
  public void release(Event event) {
    Handle handle = Handle.ownedBy(cell.principal, event);
    if (isLive()) {
      cell.release(handle);
    }
  }

  @Override
  public Subscription subscribe(Filter filter, EventHandler handler) {
    return subscribe(filter, SubscriptionOptions.defaults(), handler);
  }

  @Override
  public Subscription subscribe(Filter filter, SubscriptionOptions options, EventHandler handler) {
    requireNonNull(handler, "handler");
    Internals.data(options).check(false, false, false);
    return open(
        new DirectReceiver(cell, Internals.condition(filter), Internals.data(options), handler));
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
    Internals.data(options).check(true, false, false);
    Blueprint blueprint = Blueprint.forInstances(spec, cell);
    if (Internals.data(options).fresh && blueprint.spec().idleTimeout != null) {
      throw new IllegalArgumentException("A fresh instance is never idle. Leave out idleTimeout.");
    }
    return open(
        new ManagedReceiver(cell, Internals.condition(filter), Internals.data(options), blueprint));
  }

  final Subscription open(Receiver receiver) {
    if (!isLive()) {
      return ENDED;
    }
    cell.principal.checkLimit(Limit.SUBSCRIPTIONS, cell.subscriptions.size() + 1L);
    receiver.open(cell.subscriptions, cell.holding);
    cancelIfEnded();
    return receiver;
  }

  @Override
  public void instantiateUnit(UnitSpec spec) {
    if (!isLive()) {
      return;
    }
    Blueprint blueprint = Blueprint.forChild(spec, cell);
    Labels labels = cell.principal.childLabels(blueprint.input(), blueprint.output());
    Family family = cell.family;
    Cell child = blueprint.newCell(family, family.roleOf(blueprint), labels, cell.entropy.fork());
    if (family.admit(child, blueprint)) {
      cell.worker.postStart(child::start, cell.cause());
    }
  }

  @Override
  public Instant now() {
    return cell.now();
  }

  @Override
  public Scheduled schedule(Duration delay, Task task) {
    long nanos = RuntimeClock.nanosOf(delay);
    UnitTimer timer = new UnitTimer(cell, requireNonNull(task, "task"));
    if (isLive() && !cell.worker.dispatcher().isClosing()) {
      cell.principal.checkLimit(Limit.TIMERS, cell.timers.size() + 1L);
      timer.set(nanos);
      cancelIfEnded();
    }
    return timer;
  }

  @Override
  public void handOver(Object value) {
    Object frozen = Internals.freeze(value);
    if (isLive() && cell.isRoot()) {
      cell.family.succession.handOver(frozen);
    }
  }

  @Override
  public <T> Optional<T> handedOver(Class<T> type) {
    return Optional.ofNullable(cell.inherited)
        .map(found -> Conversions.as(found, type, "what was handed over"));
  }

  @Override
  public <T> T call(String gate, Object request, Class<T> replyType) {
    requireNonNull(gate, "gate");
    // First, since freezing can run the unit's code, and that can change its labels.
    Object frozen = Internals.freeze(request);
    if (!isLive()) {
      throw new GateException("The unit has ended.");
    }
    return Conversions.as(cell.family.catalog().gates.call(cell, gate, frozen), replyType, gate);
  }

  @Override
  public void log(String message) {
    if (!cell.isSilenced()) {
      cell.log(message);
    }
  }

  @Override
  public void stop() {
    if (isLive()) {
      cell.requestStop();
    }
  }

  @Override
  public String toString() {
    return "UnitContext";
  }

  /** A pull unit can be failed by its worker while it is in one of these calls. */
  private void cancelIfEnded() {
    if (cell.hasEnded()) {
      cell.cancelHoldings();
    }
  }

  private boolean isLive() {
    checkThread();
    cell.reserveStack();
    return !cell.isSilenced();
  }

  private void checkThread() {
    if (!cell.isOwnThread() && !cell.isSilenced()) {
      throw new IllegalStateException(
          "A unit's context works only in its own callbacks. From other threads, use a Port.");
    }
  }
}
