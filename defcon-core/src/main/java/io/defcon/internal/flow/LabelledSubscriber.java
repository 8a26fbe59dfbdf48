package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.EventHandler;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.filter.Bound;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.IndexPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription, as a {@link DeliveryRound} judges it. Its fields are its worker's. */
public abstract non-sealed class LabelledSubscriber extends SubscriberGroup {
  /** Whose input label decides what it gets. Null for one of the host's that sees all. */
  public final @Nullable Principal principal;

  /** The integrity that it asks for beyond that label's. */
  public final @Nullable Label endorsers;

  public final boolean asPublished;

  /** What its principal is to run for an event, unless {@link #accept} does more than that. */
  final @Nullable EventHandler handler;

  /** Its place among the worker's subscriptions, from 1; 0 while it is not in the index. */
  long order;

  Condition condition;
  @Nullable Bound bound;

  /**
   * Whether the filter holds of every event that leads the index to it, and is within its bounds.
   */
  boolean exact;

  /** Null unless, besides, its handler can be called as soon as its unit sees the event. */
  @Nullable HandlerCaller caller;

  private volatile boolean cancelled;

  /** Makes one that is not yet in an index. */
  protected LabelledSubscriber(
      @Nullable Principal principal,
      Condition condition,
      List<Tag> endorsers,
      boolean asPublished,
      @Nullable EventHandler handler) {
    this.principal = principal;
    this.condition = condition;
    this.endorsers = endorsers.isEmpty() ? null : Label.endorsed(endorsers.toArray(new Tag[0]));
    this.asPublished = asPublished;
    this.handler = handler;
  }

  /**
   * Takes a state that it has been judged to get. One that sees all, or is managed, is given each
   * that might match. On the worker.
   */
  protected void accept(DeliveryRound round) {
    requireNonNull(principal).deliver(requireNonNull(handler), receive(round.state()));
  }

  /** What chooses its instances, if it is managed. */
  public @Nullable ManagedRouting routing() {
    return null;
  }

  /** Its principal's own handle on a state. */
  public final ReceivedEvent receive(EventParts state) {
    return ReceivedEvent.on(state, requireNonNull(principal), endorsers);
  }

  /** The label that parts must flow to now. Not cached, since that would keep old tags alive. */
  public final Label viewer() {
    return requireNonNull(principal).viewer(endorsers);
  }

  /** Whether it would get this state now. */
  public final boolean wants(EventParts state) {
    return !isCancelled() && History.firstMatches(state, condition, viewer());
  }

  /** What its principal runs for each event, if that is all there is to a delivery. */
  public final @Nullable EventHandler handler() {
    return handler;
  }

  /** Its filter. */
  public final Condition filter() {
    return condition;
  }

  /** Its place among the worker's subscriptions. */
  public final long order() {
    return order;
  }

  /** Before it goes into an index. */
  public final void place(long newOrder, IndexPlan plan) {

    bound = plan.bound();
    exact = plan.exact() && principal != null && routing() == null;
    if (exact
        && handler != null
        && endorsers == null
        && requireNonNull(principal).prepareDirectCalls()) {
      caller = HandlerCaller.of(handler);
    }
    order = newOrder;
  }

  /** After it has left. */
  public final void unplace() {
    order = 0;
  }

  /** Takes a neighbour's filter if that is the same, so that one answer can serve both. */
  public final void shareFilter(LabelledSubscriber neighbour) {
    if (condition.isSameAs(neighbour.condition)) {
      condition = neighbour.condition;
    }
  }

  /** Any thread. */
  public final boolean isCancelled() {
    return cancelled;
  }

  /** Any thread. It gets nothing more once it has left its rows, or {@link DirectCalls} are off. */
  protected final void markCancelled() {
    cancelled = true;
  }
}
