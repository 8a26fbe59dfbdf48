package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.Viewpoint;
import io.defcon.internal.index.Indexed;
import io.defcon.internal.index.Reader;
import io.defcon.internal.ring.Roster;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Relation;
import io.defcon.internal.spi.Compartment;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A subscription of any kind. */
public abstract class Receiver extends Indexed implements Subscription {
  protected final Worker worker;

  public final boolean asPublished;
  private volatile boolean cancelled;
  private Roster<Receiver>.@Nullable Seat seat;

  /** Makes one that is not yet open. */
  protected Receiver(
      Worker worker, @Nullable Reader reader, Condition condition, boolean asPublished) {
    super(reader, condition);
    this.worker = worker;

    this.asPublished = asPublished;
  }

  /** Adds it to its owner's list, and to the index before the worker takes another event. */
  public final Subscription open(Roster<Receiver> owned) {
    return open(owned, null);
  }

  /** The same for a successor's, which first gets what has been held for it. */
  public final Subscription open(Roster<Receiver> owned, @Nullable Holding holding) {
    seat = owned.add(this);
    worker.execute(
        () -> {
          if (holding == null || holding.isCancelled()) {
            enterIndex(true);
          } else {
            holding.join(this);
          }
        });
    return this;
  }

  final void enterIndex(boolean withReplay) {
    if (!cancelled) {
      worker.index().add(this);
      if (withReplay) {
        worker.retention.opened(this);
      }
    }
  }

  @Override
  public final void cancel() {
    if (cancelled) {
      return;
    }
    Compartment.reserveStackOfCaller();
    cancelled = true;
    if (seat != null) {
      seat.leave();
    }
    onCancel();
    worker.execute(() -> worker.index().remove(this));
  }

  /** Whether it has been cancelled. Any thread. */
  public final boolean isCancelled() {
    return cancelled;
  }

  /** Judges one state of an event, and delivers it if it matches. On the worker. */
  protected abstract void offer(Round round);

  /** As {@link #offer}, for an event that only receivers at some labels are to get. */
  protected void offerAt(Round round, Predicate<Label> labels) {
    if (labels.test(requireNonNull(viewpoint()).label())) {
      offer(round);
    }
  }

  /** What it sees events from. Null for one of the host's that sees all. */
  public @Nullable Viewpoint viewpoint() {
    return null;
  }

  /** Whose it is, unless it is the host's. */
  protected @Nullable Role owner() {
    return null;
  }

  /** What chooses its instances, if it is managed. */
  public @Nullable ManagedRouting routing() {
    return null;
  }

  /** Its filter. */
  public final Condition filter() {
    return condition;
  }

  /** Any thread. The events that wait in a mailbox of its own. */
  public int waiting() {
    return 0;
  }

  /** Frees what it holds. Any thread, and perhaps twice. */
  protected void onCancel() {}

  /**
   * What a mailbox conflates by: the one visible, simple value of a part, or null. Grants nothing.
   */
  protected static @Nullable Object conflationKey(
      @Nullable String name, LabelledPart[] parts, Predicate<LabelledPart> visible) {
    if (name == null) {
      return null;
    }
    List<LabelledPart> named =
        Stream.of(parts).filter(part -> part.name().equals(name) && visible.test(part)).toList();
    // With the label in the key, an unendorsed event cannot displace an endorsed one.
    return named.size() == 1 && Relation.key(named.get(0).data()) != null ? named.get(0) : null;
  }

  @Override
  public final String toString() {
    return "Subscription[" + condition + "]";
  }
}
