package io.defcon;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.apidata.OptionData;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Refines a subscription. Immutable; start from {@link #defaults()}, and each method returns a
 * changed copy. An option that does not apply to the kind of subscription is refused.
 */
public final class SubscriptionOptions {
  /**
   * What happens to an event that finds a mailbox full. The host is told in each case. Without one
   * of these, the event is kept and whatever feeds the mailbox waits.
   */
  public enum Overflow {
    /** The pull unit fails, or the port subscription or tap is cancelled. */
    FAIL,
    /** The new event is dropped. */
    DROP_NEWEST,
    /** The subscription's oldest waiting event is dropped. */
    DROP_OLDEST
  }

  private static final SubscriptionOptions DEFAULTS = new SubscriptionOptions(new OptionData<>());

  final OptionData<Tag, Overflow> data;

  private SubscriptionOptions(OptionData<Tag, Overflow> data) {
    this.data = data;
  }

  /** No refinement. */
  public static SubscriptionOptions defaults() {
    return DEFAULTS;
  }

  /** Matches and shows only parts that also have these integrity tags. */
  public SubscriptionOptions endorsedBy(Tag... tags) {
    List<Tag> all = Stream.concat(data.endorsers.stream(), List.of(tags).stream()).toList();
    return change(copy -> copy.endorsers = all);
  }

  /** Takes events only as they were published, never as another receiver changed them. */
  public SubscriptionOptions asPublished() {
    return change(copy -> copy.asPublished = true);
  }

  /** For a managed subscription: no instance gains a secrecy tag other than these. */
  public SubscriptionOptions instancesFor(Tag... tags) {
    Set<Tag> allowed = Set.copyOf(List.of(tags));
    return change(copy -> copy.instanceTags = allowed);
  }

  /**
   * For a managed subscription: each event gets a new instance, which stops when its {@code
   * onEvent} returns. Nothing of one event is left for the next, static fields included.
   */
  public SubscriptionOptions freshInstances() {
    return change(copy -> copy.fresh = true);
  }

  /**
   * For a pull unit, port or tap: how many events may wait, and what happens to one more. A unit's
   * mailboxes together never exceed {@link Limit#MAILBOX}.
   */
  public SubscriptionOptions mailbox(int size, Overflow overflow) {
    if (size < 1) {
      throw new IllegalArgumentException("A mailbox must hold at least 1 event, not " + size + ".");
    }
    requireNonNull(overflow, "overflow");
    return change(
        copy -> {
          copy.mailboxSize = size;
          copy.overflow = overflow;
        });
  }

  /**
   * For a pull unit, port or tap: a new event cancels a waiting one that has the same label and
   * value in this part, so that a slow reader gets the latest price for each symbol. Collections
   * and records do not count as keys. A full mailbox drops its oldest, unless {@link #mailbox} says
   * otherwise.
   */
  public SubscriptionOptions conflatedBy(String partName) {
    requireNonNull(partName, "partName");
    return change(copy -> copy.conflatedBy = partName);
  }

  /** For a port or tap: runs the handler on the worker, which waits for it. It must not block. */
  public SubscriptionOptions inline() {
    return change(copy -> copy.inline = true);
  }

  private SubscriptionOptions change(Consumer<OptionData<Tag, Overflow>> change) {
    OptionData<Tag, Overflow> copy = data.copy();
    change.accept(copy);
    return new SubscriptionOptions(copy);
  }
}
