package io.defcon.internal.dispatch;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.IndexPlan;
import io.defcon.internal.filter.Relation;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.IndexReading;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.SubscriberGroup;
import io.defcon.internal.index.Index;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.index.IndexedSubscriber;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.sandbox.Compartment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A subscription of any kind: how it comes into its worker's index, and leaves it. */
public class Receiver extends IndexedSubscriber implements Subscription {
  /** Whose it is, which decides its worker. */
  protected final Tenant tenant;

  private MemberList<Receiver>.@Nullable Membership membership;

  /** Makes one that is not yet open. With a handler, the reader runs that for each event. */
  public Receiver(
      Tenant tenant,
      @Nullable IndexedReader reader,
      Condition condition,
      OptionData<Tag, ?> options,
      @Nullable EventHandler handler) {
    super(reader, condition, options, handler);
    this.tenant = tenant;
  }

  /** Makes one of the host's, which is given every state that might match, whatever its labels. */
  protected Receiver(Worker worker, Condition condition, boolean asPublished) {
    this(worker.host, null, condition, options(asPublished, null), null);
  }

  /** Makes one that is given what another is, and has no handler. */
  protected Receiver(Receiver model) {
    this(
        model.tenant,
        (IndexedReader) model.principal,
        model.filter(),
        options(model.asPublished, model.endorsers),
        null);
  }

  private static OptionData<Tag, ?> options(boolean asPublished, @Nullable Label endorsed) {
    OptionData<Tag, ?> options = new OptionData<>();
    options.asPublished = asPublished;
    options.endorsers = endorsed == null ? List.of() : List.copyOf(endorsed.integrity());
    return options;
  }

  /** Adds it to its owner's list, and to the index before the worker takes another event. */
  public final Subscription open(MemberList<Receiver> owned) {
    return open(owned, null);
  }

  /** The same for a successor's. {@code catchUp} may take it, to give it held events first. */
  public final Subscription open(
      MemberList<Receiver> owned, @Nullable Predicate<Receiver> catchUp) {
    membership = owned.add(this);
    tenant.execute(
        () -> {
          if (catchUp == null || !catchUp.test(this)) {
            enterIndex();
          }
        });
    return this;
  }

  /** The worker that has it now. */
  protected final Worker worker() {
    return tenant.worker();
  }

  public final void enterIndex() {
    Worker worker = worker();
    tenant.wantsMore();
    if (enter(worker.index(), worker.index().lastOrder() + 1)) {
      worker.retention.opened(this);
    }
  }

  /** False if it has been cancelled, or is in an index already. */
  public final boolean enter(Index index, long order) {
    boolean enters = !isCancelled() && order() == 0;
    if (enters) {
      index.add(this, IndexPlan.of(filter()), order);
    }
    return enters;
  }

  @Override
  public final void cancel() {
    if (isCancelled()) {
      return;
    }
    Compartment.reserveStackOfCaller();

    markCancelled();
    if (membership != null) {
      membership.leave();
    }
    worker().remove(this);
    onCancel();
  }

  /** Whether one of these subscriptions would be given a state. */
  static boolean anyWants(Index index, EventParts state, Predicate<Receiver> among) {
    SubscriberGroup found = index.search(new IndexReading(state));
    return found != null
        && SubscriberGroup.anyMatch(
            found,
            each ->
                among.test((Receiver) each)
                    && (each.principal == null || each.routing() != null || each.wants(state)));
  }

  /** Whether an event that it does not get is a loss. */
  protected boolean missesDropped() {
    return true;
  }

  /** Frees what it holds. Any thread, and perhaps twice. */
  protected void onCancel() {}

  /**
   * Queues the item for a state, and tells {@code owner} of a drop. False if there is no room, and
   * the subscription has chosen to fail then.
   */
  protected final <T> boolean offer(
      Mailbox<T>.Share share,
      Throttle throttle,
      Principal owner,
      EventParts state,
      Label viewer,
      T item) {
    Backlog.Weight weight = Throttle.weigh(state, viewer);
    Mailbox.Outcome outcome =
        share.offer(conflationKey(share.conflatedBy, state, viewer), weight, item);
    if (outcome == Mailbox.Outcome.QUEUED) {
      throttle.arrived(tenant, state, weight);
    } else if (outcome == Mailbox.Outcome.DROPPED) {
      owner.limitReached(Limit.MAILBOX, "An event was dropped, as the subscription asked.");
    }
    return outcome != Mailbox.Outcome.FULL;
  }

  /**
   * What a mailbox conflates by: the one visible, simple value of a part, or null. Grants nothing.
   */
  private static @Nullable Object conflationKey(
      @Nullable String name, EventParts state, Label viewer) {
    int first = name == null ? -1 : state.first(name, viewer);
    // With the label in the key, an unendorsed event cannot displace an endorsed one.
    return first >= 0 && state.next(first, viewer) < 0 && Relation.key(state.data(first)) != null
        ? state.shared()[first]
        : null;
  }

  @Override
  public final String toString() {
    return "Subscription[" + filter() + "]";
  }
}
